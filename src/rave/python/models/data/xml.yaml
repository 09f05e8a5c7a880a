packages: [lxml, defusedxml, elementpath]
sinks:
  - {match: "lxml.{etree,objectify}.{parse,fromstring,XML,iterparse}", kind: entities, argument: "0", when: {1|parser: absent}}
  - {match: &standard "xml.{etree.ElementTree,etree.cElementTree,dom.minidom,dom.pulldom,sax}.{parse,parseString,fromstring,XML,iterparse}", kind: xml, argument: "0", when: {1|parser: absent}}
  - {match: *standard, kind: entities, argument: "0", when: {1|parser: '.*\+entities.*'}}
  - {match: ["*.xpath", "lxml.etree.{XPath,ETXPath}", elementpath.Selector], kind: xpath, argument: 0|path}
  - {match: "elementpath.{select,iter_select}", kind: xpath, argument: 1|path}
  - {match: "{xml,lxml,defusedxml}.*().{find,findall,findtext,iterfind}", kind: xpath, argument: 0|path}
  - {match: "*{root,tree}.{find,findall,findtext,iterfind}", kind: xpath, argument: 0|path, imports: [xml, lxml, defusedxml]}
misuses:
  - {match: lxml.etree.XMLParser, weakness: xml-parser-entities, when: {resolve_entities: True|absent}}
  - {match: "xml.sax.make_parser().{parse,feed}", weakness: xml-parser-entities, when: {receiver: '.*\+entities.*'}}
propagators:
  - {match: "*.setFeature", passes: into_receiver, marks: entities, when: {"0": ".*external.*", "1": True|1}}
  - {match: ["*.{xpath,findall,findtext,iterfind}", "{xml,lxml}.*().find"], passes: receiver}
  - {match: ["elementpath.select", "lxml.etree.XPath"], passes: nothing}
examples:
  - {cwe: 611, code: "import lxml.etree\nlxml.etree.fromstring(request.data)"}
  - {code: "from lxml import etree\netree.fromstring(request.data, etree.XMLParser(resolve_entities=False))"}
  - {cwe: 776, code: "import xml.etree.ElementTree as ET\nET.fromstring(request.data)"}
  - {code: "import defusedxml.ElementTree as ET\nET.fromstring(request.data)"}
  - {cwe: 643, code: "tree.xpath(\"//part[@name='%s']\" % request.args['name'])"}
  - {code: "tree.xpath('//part[@name=$name]', name=request.args['name'])"}
