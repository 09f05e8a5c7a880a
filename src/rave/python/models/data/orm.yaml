# SQLAlchemy, and the ORMs that read like it.
cues: [.query, .objects, "execute(", "select("]
packages: [alembic, sqlalchemy, flask_sqlalchemy, sqlmodel, peewee, tortoise, mongoengine]
sinks:
  - {match: ["{sqlalchemy,sqlmodel}*.{text,literal_column}", "*SQLAlchemy().text", "*db.text", peewee.SQL], kind: sql, argument: "0"}
sanitisers:
  - {match: "*.{where,filter,filter_by,like,ilike,contains,in_,bindparams}", kinds: [sql]}
  - {match: "{sqlalchemy,sqlmodel}*.{values,select,update,insert,delete,order_by,limit,offset,join}", kinds: [sql]}
roles:
  - match: ["*{SQLAlchemy(),db,peewee,tortoise.models}.Model", "sqlalchemy*.{declarative_base(),DeclarativeBase}", "*{mongoengine,MongoEngine(),beanie}.Document"]
    role: model
  - {match: "*.query", role: manager}
  - {match: "*.{query,select,get,get_or_404,first_or_404,one_or_404,execute,exec,scalar,scalars,paginate,delete,update,insert}", role: query}
  - {match: "*.{get,aget,get_or_404,get_object_or_404,get_by_id}", role: by_key}
  - match: "*.{first,last,one,one_or_none,scalar_one,scalar_one_or_none,all,filter,filter_by,exclude,where,order_by,limit,offset,options,select_related,prefetch_related,afirst,fetchone,fetchall,fetchmany}"
    role: refines
  - {match: "*.{ForeignKey,ForeignKeyField,OneToOneField,ReferenceField,relationship}()", role: foreign_key}
  - {match: "*.add", role: add, when: {receiver: "(?i).*(session|db).*"}}
  - {match: "*.{join,outerjoin,select_from,any,has}", role: join}
  - {match: "*.{count,exists,aggregate,values,values_list,with_entities,only,count_documents}", role: projection}
  - {match: "*.{delete,adelete,delete_instance,delete_one,delete_many,find_one_and_delete}", role: delete}
  - {match: "*.{update,aupdate,update_or_create,update_one,update_many,replace_one,find_one_and_update,sqlmodel_update,set_password}", role: update}
  - {match: "*.{create,acreate,get_or_create,insert,insert_one,insert_many,create_user,create_superuser}", role: create}
  - {match: "*.{set_password,create_user,create_superuser}", role: hashes}
examples:
  - {cwe: 89, code: "from sqlalchemy import text\ndb.execute(text('SELECT * FROM part ORDER BY ' + request.args['by']))"}
  - code: |
      from sqlalchemy import select
      class Part(db.Model):
          name = db.Column()
      db.execute(select(Part).where(Part.name == request.args["name"]))
