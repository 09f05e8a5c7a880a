packages: [pymongo, motor, bson, flask_pymongo]
sinks:
  - {match: &collection ["*.{find_one,find_one_and_update,find_one_and_delete,update_one,update_many,replace_one,delete_one,delete_many,count_documents}"], kind: nosql, argument: 0|filter}
  - {match: "*.{find,aggregate}", kind: nosql, argument: 0|filter, when: {"0": '[{\[].*|web\.request.*json.*'}}
roles:
  - {match: *collection, role: collection}
  - {match: ["*.{insert_one,insert_many}", "{pymongo,motor,flask_pymongo}*.find"], role: collection}
examples:
  - {cwe: 943, code: 'parts.find({"$where": "this.name == " + request.args["name"]})'}
  - {cwe: 943, code: 'db.parts.find_one({"name": request.get_json()["name"]})'}
  - {code: 'parts.find({"name": request.args["name"]})'}
