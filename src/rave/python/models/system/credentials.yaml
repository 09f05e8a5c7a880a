# A constant is a secret because of where it goes, whatever its variable is called.
misuses:
  - match:
      - "openai.{,Async}{,Azure}OpenAI"
      - "anthropic.{,Async}Anthropic"
      - "google.{genai.Client,generativeai.configure}"
      - "{langchain_openai.ChatOpenAI,langchain_openai.OpenAIEmbeddings,langchain_anthropic.ChatAnthropic,groq.Groq,pinecone.Pinecone}"
      - "boto3{,.session}.{client,resource,Session}"
      - "slack_{sdk.WebClient,bolt.App}"
      - "huggingface_hub.{login,HfApi,InferenceClient}"
    weakness: hard-coded-key
    # A key has a digit, and a stand-in for one says so.
    when: {api_key|aws_secret_access_key|token: &key "(?i)'(?!.*(your|example|xxx|dummy|placeholder))(?=.*\\d)[\\w.:/+=-]{12,}'"}
  - match: ["{openai,stripe}.api_key=", stripe.StripeClient, sendgrid.SendGridAPIClient, "github.{Github,Auth.Token}", telebot.TeleBot, "telegram{.Bot,.*.token}", "discord.*{Client,Bot}().{run,start}", "azure.*.AzureKeyCredential"]
    weakness: hard-coded-key
    when: {0|api_key|token: *key}
  - {match: twilio.rest.Client, weakness: hard-coded-key, when: {1|password: *key}}
  - match:
      - "{requests,requests.Session(),httpx,httpx.Client(),httpx.AsyncClient(),aiohttp.ClientSession()}.{get,post,put,patch,delete,request}"
      - "{httpx.Client,httpx.AsyncClient,aiohttp.ClientSession,urllib.request.Request}"
    weakness: hard-coded-key
    when: {headers: &headers "(?i).*'(authorization|(x-)?api-key)': '(\\w+ )?(?![^']*(your|example|xxx|dummy|placeholder))(?=[^']*\\d)[\\w.:/+=-]{12,}'.*"}
  - {match: "requests.Session().headers.update", weakness: hard-coded-key, when: {"0": *headers}}
  - match: ["requests.Session().headers[]=", "urllib.request.Request().add_header"]
    weakness: hard-coded-key
    when: {"0": "(?i)'(authorization|(x-)?api-key)'", "1": "(?i)'(\\w+ )?(?!.*(your|example|xxx|dummy|placeholder))(?=.*\\d)[\\w.:/+=-]{12,}'"}
  - match: ["{psycopg,psycopg2,pymysql,MySQLdb,mysql.connector,asyncpg}.connect", "redis.{,Strict}Redis", pymongo.MongoClient, "paramiko.SSHClient().connect", ldap3.Connection, clickhouse_connect.get_client]
    weakness: hard-coded-password
    when: {password|passwd: &password "(?i)'(?!<|your|\\*+')\\S{3,}'"}
  - {match: ["requests.auth.HTTP{Basic,Digest}Auth", "{httpx,aiohttp}.BasicAuth", neo4j.basic_auth], weakness: hard-coded-password, when: {1|password: *password}}
  - {match: "neo4j.{,Async}GraphDatabase.driver", weakness: hard-coded-password, when: {auth: "\\[.*, '\\S+'\\]"}}
examples:
  - {cwe: 321, code: "import openai\nK = 'sk-4f1c9b7e22d0aa31'\nopenai.OpenAI(api_key=K)"}
  - {code: "import openai\nK = 'not-needed'\nopenai.OpenAI(api_key=K)"}
  - {code: "import openai, os\nopenai.OpenAI(api_key=os.environ['K'])"}
  - {cwe: 321, code: "import httpx\nK = '4f1c9b7e22d0aa31'\nhttpx.get(url, headers={'Authorization': f'Bearer {K}'})"}
  - {code: "import httpx\nhttpx.get(url, headers={'Authorization': f'Bearer {given}'})"}
  - {cwe: 321, code: "import discord\ndiscord.Client().run('4f1c9b7e22d0.aa31')"}
  - {cwe: 259, code: "import psycopg\nP = 'tr0ub4dor'\npsycopg.connect(password=P)"}
