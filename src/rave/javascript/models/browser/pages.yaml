# The DOM, jQuery, React, Vue and the routers of single-page applications.
packages: [react, vue, jquery, react-router, react-router-dom, vue-router]
cues: [location., SearchParams, .query]
weaknesses:
  - id: unknown-markup
    cwe: 79
    kind: html
    syntax: html
    labels: []
    doubts: [file, stored, parameter]
    doubts_with: [[declared safe]]
    safe_with: [["no <", 'no "', "no '"], [in text, "no <"], [in text, clean markup], ['in "', 'no "'], ["in '", "no '"]]
    built_like: '<\w'
    message: Input is shown as HTML without escaping.
    fix: Set it as text, or clean it with an HTML sanitiser such as DOMPurify.
aliases:
  - {match: [document.location, top.location], name: location}
  - {match: [jquery, jQuery], name: $}
  - {match: ["{next.navigation,browser.router}.useRouter()", next.router], name: browser.router}
sources:
  - {match: [location.hash, "browser.router.query", "{next.navigation,react-router,react-router-dom}.use{SearchParams,Params}()", "vue-router.useRoute().{query,params,hash}", "*.$route.{query,params,hash}"], safe: [in browser]}
  # The browser has encoded the markup in these, and they lead to the page's own host.
  - {match: ["location.{search,href}", "document.{URL,documentURI,referrer}"], safe: [in browser, host, "no <", 'no "', html]}
  - {match: "addEventListener()", when: {"0": "'message'"}, mentions: '\A(?!(?s:.*)\borigin\b)', safe: [in browser]}
sinks:
  - match: ["*.{innerHTML,outerHTML,srcdoc}=", "document.{write,writeln}", "*.{createContextualFragment,setHTMLUnsafe,bypassSecurityTrustHtml}", $html, "jsx.*.{innerHTML,srcDoc}"]
    kind: html
    argument: "0"
    marks: [declared safe]
  - {match: "*.insertAdjacentHTML", kind: html, argument: "1", marks: [declared safe]}
  - {match: "jsx.*.dangerouslySetInnerHTML", kind: html, argument: 0.__html|0, marks: [declared safe], unless: {receiver: jsx.style}}
  - {match: "$()*.html", kind: html, argument: "0", imports: [jquery], marks: [declared safe]}
  - {match: [$, "$()*.{append,prepend,before,after,replaceWith}"], imports: [jquery], kind: html, argument: "0", when: {"0": "~.*<\\w.*"}, marks: [declared safe]}
  - {match: "$()*.{append,prepend,before,after,replaceWith}", imports: [jquery], kind: html, argument: "0", unless: {"0": "~.*<\\w.*"}}
  - {match: ["location.href=", "location.{assign,replace}"], kind: redirect, argument: "0"}
  - {match: open, imports: [window], kind: redirect, argument: "0"}
  - {match: "browser.router.{push,replace}", kind: redirect, argument: "0", unless: {"0": "\\{.*"}}
  - {match: ["jsx.a.href", "jsx.iframe.src"], kind: link, argument: "0"}
propagators:
  - {match: ["jsx.*"], passes: same}
  - {match: ["$*", "document.*"], passes: nothing}
examples:
  - {cwe: 79, code: "document.querySelector('#q').innerHTML = new URLSearchParams(location.search).get('q')"}
  - {code: "document.querySelector('#q').textContent = location.hash"}
  - {cwe: 79, code: "$('#q').html(decodeURIComponent(location.hash))"}
  - {cwe: 79, code: "window.addEventListener('message', (e) => { document.body.innerHTML = e.data })"}
  - {cwe: 601, code: "window.location = new URL(location.href).searchParams.get('next')"}
  - {code: "fetch(location.hash.slice(1))"}
  - {cwe: 79, code: "const Page = () => <p dangerouslySetInnerHTML={{ __html: atob(location.hash) }} />"}
