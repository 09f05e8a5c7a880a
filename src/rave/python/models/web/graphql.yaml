packages: [graphene, strawberry, ariadne]
aliases:
  - {match: ["{?info,graphql.info}.context.user"], name: web.current_user}
sources:
  - {match: "{?info,graphql.info}.context[]", label: identity, key: ".*user.*", is_cue: false}
roles:
  - {match: ["graphene.{ObjectType,Mutation}", "strawberry.{field,mutation}{,()}", "ariadne.*Type().field()"], role: resolver}
examples:
  - cwe: 89
    code: |
      import graphene
      class Query(graphene.ObjectType):
          def resolve_part(self, info, name):
              return db.execute(f"SELECT * FROM part WHERE name = '{name}'")
  - code: |
      import strawberry
      class Query:
          @strawberry.field
          def part(self, number: int):
              return db.execute(f"SELECT * FROM part WHERE id = {number}")
