# Prisma, Sequelize, TypeORM, Drizzle, Knex, Mongoose and MongoDB's own driver.
packages: ["@prisma/client", sequelize, typeorm, drizzle-orm, knex, mongoose, mongodb, "@nestjs/typeorm", "@nestjs/mongoose"]
sinks:
  - match: &filters "*.{find,findOne,findOneAndUpdate,findOneAndDelete,updateOne,updateMany,deleteOne,deleteMany,countDocuments,exists,aggregate}"
    kind: nosql
    argument: "0"
    when: {receiver: '(mongoose|@nestjs/mongoose)\..*|.*\.collection\(\)'}
  - {match: *filters, kind: nosql, argument: "0", imports: [mongoose, mongodb], when: {receiver: '\?.*'}}
roles:
  # A middleware has put the user's record here, or some of it.
  - {match: &user "web.request{,.state}.{user,currentUser,member}", role: user}
  - {match: *user, role: projection}
  - match: ["mongoose*.{model,Model}", "*.collection", "*.{getRepository,InjectRepository,InjectModel}", typeorm.Repository, "*{sequelize,Sequelize()}.define", "drizzle-orm*.{pg,mysql,sqlite}Table", "{knex(),knex.knex(),?db,?trx,?knex}"]
    role: table
  - {match: ["sequelize.Model", typeorm.BaseEntity], role: model}
  - match: ["*.{findUnique,findUniqueOrThrow,findFirst,findFirstOrThrow,findMany,upsert,createMany,findByPk,findById,findByIdAndUpdate,findByIdAndDelete}", "mongoose.models.*.{find,findOne,create}"]
    role: collection
  - {match: "*.{create,update,updateMany,delete,deleteMany,destroy,count,findOne,findAll}", role: collection, when: {1|0: "\\{.*'(where|data)': .*"}}
  - {match: "*.{from,into,table,insert,update,delete,find,findOne,findOneBy,findBy,save,selectFrom}", role: query}
  - {match: "*.{findAll,findAndCount,findAndCountAll,findOneOrFail,findOneByOrFail,where,andWhere,whereIn,createQueryBuilder,exists}", role: query}
  - {match: "*.{findByPk,findById,findByIdAndUpdate,findByIdAndDelete}", role: by_key}
  - match: "*.{first,limit,offset,skip,take,sort,orderBy,groupBy,populate,lean,exec,execute,toArray,toObject,getOne,getMany,all,get,leftJoinAndSelect}"
    role: refines
  - {match: "*.{join,leftJoin,innerJoin}", role: refines}
  - {match: "*.{select,count,countDocuments,pluck,aggregate,returning,distinct,project}", role: projection}
  - {match: "*.{delete,del,destroy,remove,softDelete,deleteOne,deleteMany,findByIdAndDelete,findOneAndDelete}", role: delete}
  - {match: "*.{update,updateOne,updateMany,findByIdAndUpdate,findOneAndUpdate,set,merge}", role: update}
  - {match: "*.{create,createMany,upsert,insert,insertOne,insertMany,bulkCreate,findOrCreate,build,save,values}", role: create}
  - {match: "drizzle-orm.{eq,ne,gt,gte,lt,lte,like,ilike,and,or,inArray}()", role: applies}
examples:
  - {cwe: 943, code: "require('mongoose').model('Part').find({ $where: `this.a == '${String(req.body.a)}'` })"}
  - {cwe: 943, code: "require('mongoose').model('Part').findOne({ name: req.body.name })"}
  - {code: "require('mongoose').model('Part').findOne({ name: String(req.body.name) })"}
  - {code: "require('mongoose').model('Part').findOne({ name: req.params.name })"}
  - {cwe: 915, code: "app.post('/parts', (req, res) => prisma.part.create({ data: req.body }))"}
  - {code: "app.post('/parts', (req, res) => prisma.part.create({ data: { name: req.body.name } }))"}
