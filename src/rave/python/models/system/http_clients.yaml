packages: [requests, httpx, urllib3, pycurl]
sources:
  - {match: ["{requests,httpx}.{get,post}()", "urllib.request.urlopen()"], label: file}
sinks:
  - match: &fetch
      - "{requests,httpx,requests.Session(),requests.session(),httpx.Client(),httpx.AsyncClient(),aiohttp.ClientSession()}.{get,post,put,patch,delete,head,options}"
      - "urllib.request.{urlopen,urlretrieve,Request}"
      - "urllib2.urlopen"
      - "urllib.request.build_opener().open"
      - "{playwright,pyppeteer}.*.goto"
      - "selenium.webdriver.*().get"
      - "http.client.HTTP{,S}Connection"
    kind: url
    argument: 0|url
  - {match: &request "{requests,httpx,urllib3,aiohttp}*.{request,stream}", kind: url, argument: 1|url}
  - {match: "*.setopt", kind: url, argument: "1", when: {"0": ".*\\.URL"}, imports: [pycurl]}
misuses:
  - {match: ["{requests,httpx}.*"], weakness: certificate-unchecked, when: {verify: "False"}}
  - {match: "*.{get,post,put,patch,delete,request}", weakness: certificate-unchecked, when: {verify: "False"}}
  - {match: "*.verify=", weakness: certificate-unchecked, when: {"0": "False"}}
  - {match: "aiohttp.*", weakness: certificate-unchecked, when: {ssl|verify_ssl: "False"}}
  - {match: *fetch, weakness: hard-coded-password, when: {auth: "\\[.*, '\\S+'\\]"}}
  - {match: "requests.{get,post,put,patch,delete,head,options}", weakness: no-timeout, when: {timeout: absent|None}}
propagators:
  - {match: *fetch, passes: nothing}
  - {match: *request, passes: nothing}
validators:
  # The address is looked up in order to be compared with the private ranges.
  - {match: "socket.{gethostbyname,getaddrinfo}", kinds: [host], raises: true, imports: [ipaddress]}
  - {match: "*.{is_private,is_global}", kinds: [host], argument: receiver, raises: true}
examples:
  - {cwe: 918, code: "import requests\nrequests.get(request.args['feed'], timeout=5)"}
  - {code: "import requests\nrequests.get('https://example.org/find', params={'q': request.args['q']}, timeout=5)"}
  - {cwe: 295, code: "import httpx\nhttpx.get(url, verify=False)"}
  - code: |
      import requests
      from urllib.parse import urlparse
      url = request.args["feed"]
      if urlparse(url).hostname in ("example.org", "example.com"):
          requests.get(url, timeout=5)
