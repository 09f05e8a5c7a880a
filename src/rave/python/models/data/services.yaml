# Services that keep an application's data: AWS and Stripe.
packages: [boto3, botocore, stripe]
sinks:
  - {match: "boto3.*.{scan,query}", kind: code, argument: FilterExpression, when: {FilterExpression: "~.*"}}
roles:
  - {match: "stripe.{Customer,Subscription,Invoice,PaymentMethod}.{list,retrieve,modify,delete,cancel}", role: service}
  - {match: "stripe.{Customer,Subscription,Invoice,PaymentMethod}.{modify,cancel}", role: update}
examples:
  - {cwe: 94, code: "import boto3\nboto3.client('dynamodb').scan(FilterExpression='a = ' + request.args['a'])"}
  - {code: "import boto3\nboto3.client('dynamodb').scan(FilterExpression='a = :a')"}
