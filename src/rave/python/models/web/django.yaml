packages: [django, ninja, drf_spectacular, drf_yasg, django_ratelimit]
frameworks:
  - {imports: [ninja], injects: true}
  - {imports: [django, rest_framework], checks_csrf: true}
aliases:
  - {match: ["django.http.HttpRequest{,()}", "django.{views,contrib.auth}.*.request"], name: web.request}
sources:
  - {match: "django.views.*.kwargs", safe: ["no /", log, header], is_cue: false}
sinks:
  - {match: &response ["django.http*.HttpResponse{,BadRequest,NotFound,Forbidden,ServerError}", HttpResponse], kind: page, argument: 0|content, marks: [body], when: {1|content_type: "absent|'text/html.*"}}
  - {match: "django.http*.HttpResponse().write", kind: page, argument: "0", when: {made 1|content_type: "absent|'text/html.*"}}
  - {match: ["django.http*.{Http,File}Response"], kind: type, argument: content_type, unless: {as_attachment: "True"}}
  - {match: *response, kind: response, argument: 0|content}
  - {match: "django.http*.JsonResponse", kind: response, argument: 0|data}
  - {match: "django.utils.{safestring,html}.{mark_safe,SafeString}", kind: html, argument: "0", marks: [declared safe]}
  - {match: django.utils.html.format_html, kind: html, argument: "0", marks: [declared safe]}
  - {match: ["django.shortcuts.redirect", "django.http*.HttpResponse{,Permanent}Redirect", HttpResponseRedirect], kind: redirect, argument: 0|to|redirect_to}
  - {match: ["*.objects*.raw", "django.db.models.{Manager,QuerySet}*.raw", "django.db.models*.RawSQL"], kind: sql, argument: 0|raw_query|sql}
  - {match: "*.extra", kind: sql, argument: where}
  - {match: "*.extra", kind: sql, argument: select}
  - {match: ["django.template.Template", "django.template*.from_string"], kind: template, argument: "0"}
misuses:
  - {match: setting.ALLOWED_HOSTS, weakness: wildcard-host, when: {"0": ".*'\\*'.*"}}
  - {match: setting.MIDDLEWARE, weakness: csrf-off, when: {"0": ".*SessionMiddleware.*"}, unless: {"0": "(?i).*csrf.*"}}
  - {match: setting.CSRF_COOKIE_SECURE, weakness: insecure-cookie, when: {"0": "False"}}
  - {match: "setting.CORS_{ALLOW_ALL_ORIGINS,ORIGIN_ALLOW_ALL}", weakness: open-cors, mentions: CORS_ALLOW_CREDENTIALS = True, when: {"0": "True"}}
  - {match: setting.PASSWORD_HASHERS, weakness: weak-password-hasher, when: {"0": "\\['[\\w.]*\\.(Unsalted)?(MD5|SHA1)PasswordHasher.*"}}
  - {match: setting.TEMPLATES, weakness: autoescape-off, when: {"0": ".*'autoescape': False.*"}}
sanitisers:
  - {match: "django.utils.html.{escape,conditional_escape}", removes: "<>\"'"}
  - {match: django.utils.html.escapejs, removes: "<>\"'`;&"}
  - {match: ["django.utils.{safestring,html}.mark_safe", "django.utils.html.{format_html,format_html_join}", django.template.loader.render_to_string], kinds: [html]}
  - {match: django.utils.text.get_valid_filename, removes: "\n <>'\"`$;&|()*/:\\{["}
  - {match: "web.request.FILES[].name", removes: /}
  - {match: django.utils.http.urlencode, removes: "\n <>'\"`$;|()*/:\\{["}
  - {match: "django.urls.reverse{,_lazy}", removes: "\n <>\"`", marks: [host]}
  - {match: "*.{cleaned_data,validated_data}", kinds: [fields, link]}
validators:
  - {match: "django.utils.http.{url_has_allowed_host_and_scheme,is_safe_url}", kinds: [redirect, link, header], argument: 0|url}
propagators:
  - match: ["django.urls.reverse{,_lazy}", "django.shortcuts.{redirect,resolve_url}", "django.http*Response*", "django.contrib.auth.{authenticate,hashers.make_password}", "*.{set_password,check_password}"]
    passes: nothing
  - {match: "*.{get_page,page}", passes: receiver}
roles:
  - {match: ["django.urls.{path,re_path}", django.conf.urls.url], role: register}
  - {match: "django.views*View", role: view_class}
  - {match: "django.db.models*.{QuerySet,Manager}", role: own_queries}
  - {match: "django.views.generic*.{Detail,List,Update,Delete,Create}View", role: generic_view}
  - {match: "django.forms*.ModelForm", role: model_form}
  - {match: ["django.db.models.Model", "django.contrib.auth.*.Abstract{,Base}User"], role: model}
  - {match: "*.{cleaned_data,validated_data}", role: cleaned}
  - match: "*.{Integer,Float,Decimal,Boolean,Date,DateTime,Time,UUID,Slug,Choice,TypedChoice,MultipleChoice,ModelChoice,ModelMultipleChoice,PrimaryKeyRelated,IPAddress,GenericIPAddress}Field"
    role: number_type
  - {match: "*.objects", role: manager}
  - {match: &users "django.contrib.auth.get_user_model()", role: model}
  - {match: *users, role: user}
  - {match: "django.forms*.ModelForm", role: update, argument: instance, when: {0|data: "(?!absent).*"}}
  - {match: "django.utils.decorators.method_decorator()", role: applies}
  - match: ["django.contrib.auth.decorators.{permission_required,user_passes_test}", "django.contrib.admin.views.decorators.staff_member_required", "django.contrib.auth.mixins.{PermissionRequired,UserPassesTest}Mixin"]
    role: privilege
  - {match: ["ninja.security.*", ninja.security.django_auth], role: login}
  - {match: ninja.NinjaAPI, role: application}
  - {match: "django.shortcuts.get_{object,list}_or_404", role: query}
  - {match: [django.shortcuts.render, django.template.response.TemplateResponse], role: render, argument: 1|template_name}
  - {match: [django.template.loader.render_to_string, django.shortcuts.render_to_response], role: render, argument: 0|template_name}
  - {match: "django.template.{Template(),loader.get_template()}.render", role: render_loaded, argument: made 0}
  - {match: &login "django.contrib.auth.{decorators.login_required,mixins.LoginRequiredMixin}", role: login}
  - {match: *login, role: cookie_session}
  - {match: setting.MIDDLEWARE, role: login, when: {"0": ".*LoginRequiredMiddleware.*"}}
  - {match: django.contrib.auth.decorators.login_not_required, role: public}
  - {match: django.views.decorators.csrf.csrf_exempt, role: csrf_exempt}
examples:
  - cwe: 89
    code: |
      from django.db import connection
      def find(request, name):
          connection.cursor().execute("SELECT * FROM part WHERE name = '%s'" % name)
  - code: |
      from django.db import connection
      from django.urls import path
      def find(request, number):
          connection.cursor().execute("SELECT * FROM part WHERE id = %s" % number)
      urlpatterns = [path("parts/<int:number>", find)]
  - {cwe: 79, code: "from django.http import HttpResponse\nHttpResponse('<b>' + request.GET['q'])"}
  - cwe: 89
    code: |
      from django.db import models
      class Parts(models.Manager):
          def by(self, column):
              return self.raw("SELECT * FROM part ORDER BY " + column)
      class Part(models.Model):
          objects = Parts()
      Part.objects.by(request.GET["by"])
  - {cwe: 16, code: "INSTALLED_APPS = []\nALLOWED_HOSTS = ['*']"}
  - code: |
      from django.shortcuts import redirect
      from django.utils.http import url_has_allowed_host_and_scheme
      def leave(request):
          target = request.GET["next"]
          if not url_has_allowed_host_and_scheme(target, allowed_hosts=None):
              target = "/"
          return redirect(target)
