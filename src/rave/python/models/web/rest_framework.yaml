packages: [rest_framework]
aliases:
  - {match: ["rest_framework.*.request", "rest_framework.request.Request()"], name: web.request}
sources:
  - {match: "rest_framework.*.kwargs", safe: ["no /", log, header], is_cue: false}
sinks:
  - {match: rest_framework.response.Response, kind: response, argument: 0|data}
propagators:
  - {match: rest_framework.response.Response, passes: nothing}
roles:
  - {match: "rest_framework.*{APIView,ViewSet}", role: view_class}
  - {match: "rest_framework.decorators.action()", role: extra_action}
  - {match: "rest_framework.{generics.*APIView,viewsets.*ModelViewSet}", role: generic_view}
  - {match: "rest_framework.serializers.{,Hyperlinked}ModelSerializer", role: model_form}
  - {match: "rest_framework.routers.*.register", role: register}
  - {match: rest_framework.generics.get_object_or_404, role: query}
  - {match: "rest_framework.permissions.IsAuthenticated{,OrReadOnly}", role: login}
  - {match: "rest_framework.permissions.{IsAdminUser,DjangoModelPermissions,DjangoObjectPermissions}", role: privilege}
  - {match: "rest_framework.decorators.permission_classes()", role: applies}
  - {match: "rest_framework.*{APIView,ViewSet}", role: has_permissions}
  - {match: "rest_framework.*{APIView,ViewSet}", role: sends_json}
  - {match: "rest_framework.serializers.{,Hyperlinked}ModelSerializer", role: update, argument: 0|instance, when: {data: "(?!absent).*"}}
  - {match: rest_framework.permissions.AllowAny, role: public}
  - {match: setting.REST_FRAMEWORK, role: privilege, when: {"0": ".*PERMISSION_CLASSES': \\[[^\\]]*'(?!rest_framework\\.permissions\\.(IsAuth|Allow))\\w.*"}}
  - {match: setting.REST_FRAMEWORK, role: login, when: {"0": ".*permissions\\.Is(Authenticated|Admin).*"}}
examples:
  - cwe: 639
    code: |
      from django.db import models
      from rest_framework import permissions, viewsets
      class Order(models.Model):
          owner = models.ForeignKey("auth.User")
      class Orders(viewsets.ModelViewSet):
          queryset = Order.objects.all()
          permission_classes = [permissions.IsAuthenticated]
  - code: |
      from rest_framework import response, views
      class Echo(views.APIView):
          def post(self, request):
              return response.Response({"said": request.data["text"]})
  - cwe: 915
    code: |
      from django.contrib.auth.models import User
      from rest_framework import serializers
      class Profile(serializers.ModelSerializer):
          class Meta:
              model = User
              fields = "__all__"
