# Services that keep an application's data: AWS and Stripe.
packages: [boto3, botocore, stripe]
sinks:
  - {match: "boto3.*.{scan,query}", kind: code, argument: FilterExpression, when: {FilterExpression: "~.*"}, fix: &by-name "Write :name here, and pass the value in ExpressionAttributeValues."}
  - {match: "boto3.*.query", kind: code, argument: KeyConditionExpression, when: {KeyConditionExpression: "~.*"}, fix: *by-name}
  - {match: "boto3.*.{execute_statement,start_query_execution}", kind: sql, argument: Statement|Sql|sql|QueryString}
  - {match: "boto3.*.send_command", kind: command, argument: Parameters, fix: Quote this value with shlex.quote.}
  - {match: "boto3.*client().download_file", kind: path, argument: 2|Filename}
  - {match: "boto3.*.Bucket().download_file", kind: path, argument: 1|Filename}
  - {match: "boto3.*.upload_file", kind: path, argument: 0|Filename}
misuses:
  - {match: "boto3*.{client,resource}", weakness: certificate-unchecked, when: {verify: "False"}}
roles:
  - {match: "stripe.{Customer,Subscription,Invoice,PaymentMethod}.{list,retrieve,modify,delete,cancel}", role: service}
  - {match: "stripe.{Customer,Subscription,Invoice,PaymentMethod}.{modify,cancel}", role: update}
examples:
  - {cwe: 94, code: "import boto3\nboto3.client('dynamodb').scan(FilterExpression='a = ' + request.args['a'])"}
  - {code: "import boto3\nboto3.client('dynamodb').scan(FilterExpression='a = :a')"}
  - {cwe: 89, code: "import boto3\nboto3.client('athena').start_query_execution(QueryString='SELECT ' + request.args['a'])"}
  - {cwe: 22, code: "import boto3\nboto3.client('s3').download_file('b', 'k', '/tmp/' + request.args['a'])"}
  - {code: "import boto3\nboto3.client('s3').download_file('b', request.args['a'], '/tmp/a')"}
