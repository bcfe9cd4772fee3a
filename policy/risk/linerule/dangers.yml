# Constructs that are high risk to add.
terms:
  SET: '"?\]?(:bool(ean)?)?(:=|=>|=|:|,|\(| |>|"|"value=)[":]?'
  ON: (true|1|yes|on)\b
  OFF: (false|0|no|off|none|disabled?|never)\b
  # An argument that is put together: interpolated, formatted, or joined to a variable.
  BUILT: |
    f"[^"]*\{
    \$"[^"]*\{
    ["`][^"`]*[#$]\{
    "[^"]*"(\+[\w$(]|\.\$|%[\w(]|\.format\()
    [\w$.-]+\+"
    &?(fmt\.sprintf|string\.format|sprintf|format!)\(
  SQL: \b(select\b.*\bfrom|insert into|update\b.*\bset|delete from|where|order by|values)\b|(^|["`])(and|or)[ "`][\w."`-]+(=|[ "`](i?like|in))
  BOUND_SQL: \b(sql|raw|prisma\.sql|query-raw|execute-raw)(<[^`]*>)?`|\b(sql|fr)"|interpolated|\$wpdb->prepare|placeholder|\b(log|logger|console|errorf|print\w*)[.(]
  REQUEST: \b(req|request|ctx\.request)(\.|->)(query|body|params|args|form|get|post|input|url|values|json|data|get-parameter)\b|\bparams\[|\$-(get|post|request|cookie)\b|\br\.(url\.query|form-value)
  ALLOW_LIST: \b(white-?list|allow-?list|(allowed|add|permitted|safe)-(tags|attrs?|attributes|elements|protocols|schemes|extensions|types|mime-types))\b
  RUNS_SCRIPT: '"(script|iframe|object|embed|srcdoc|onerror|onload|onclick|formaction|javascript:?|\.?(svg|html|php)|image/svg\+xml|text/html)"'
  MASS_ASSIGNED: \.permit\(|\$fillable=|\battr-accessible\b
  PRIVILEGED: '[:"](is-)?(admin|superuser|staff|moderator|role|role-ids?|roles|permissions|user-id|owner-id|account-id)\b'
  SECRET: token|secret|password|passwd|nonce|salt|api-key|otp|session-id|reset-code|verification-code

groups:
  - detector: protection
    when: added
    topic: tls_off
    rules:
      - match: |
          \b(insecure-skip-(tls-)?verify|skip-(tls|ssl|cert|certificate)-(verify|verification|validation|check)|(tls|ssl)-(skip-verify|insecure)|allow-insecure[\w-]*|trust-server-certificate|(danger-)?accept-invalid-(certs|hostnames)|ignore-(https|ssl|tls|certificate)-errors|allow-self-signed|uses-cleartext-traffic|cleartext-traffic-permitted|allows-arbitrary-loads|insecure){SET}{ON}
          \b(reject-unauthorized|strict-ssl|ssl-?verify(-?(peer|host))?|verify-(ssl|tls|peer|peer-name|host|hostname|certs?|certificates?)|tls-verify|check-hostname|validate-certs|require-https-metadata|pythonhttpsverify|check-certificate){SET}{OFF}
          (^|[^\w-])(verify|ssl){SET}false\b
        example: 'client.go +InsecureSkipVerify: true,'
        near_miss: 'client.go +InsecureSkipVerify: false,'
      - words: >
          verify-none cert-none create-unverified-context noop-hostname-verifier allow-all-hostname-verifier trust-all-certs
          trust-all-strategy trust-self-signed-strategy insecure-trust-manager-factory insecure-ignore-host-key auto-add-policy
          dangerous-accept-any-server-certificate-validator no-check-certificate git-ssl-no-verify
        match: |
          \b(certificate-(custom-)?validation-callback|hostname-verifier)\b.*(=>|->|return )true
          \bcheck-server-identity:\(\)=>
          \bstrict-host-key-checking{SET}no\b
          \bcurl( [^|;&]*)? (-[a-z]*k[a-z]*|--insecure)\b
          \b(ssl-?mode{SET}disable|grpc\.with-insecure\(|insecure\.new-credentials\()
          \bmin(imum)?-version{SET}[\w.]*(version-(tls1[01]|ssl30)|tl-?sv1(\.1|-1)?("|$))
        unless: localhost|127\.0\.0\.1
        example: client.rb +http.verify_mode = OpenSSL::SSL::VERIFY_NONE
        near_miss: client.rb +http.verify_mode = OpenSSL::SSL::VERIFY_PEER
      - match: (http|ftp|ldap)://
        swaps: "p:// ps://"
        unless: localhost|127\.0\.0\.1|w3\.org|xmlns|schema
        example: |
          client.py -base = "https://api.example.com"
          +base = "http://api.example.com"
        near_miss: |
          client.py -base = "http://api.example.com/v1"
          +base = "http://api.example.com/v2"

  - detector: protection
    when: added
    topic: get_route
    rules:
      - match: ^get[":]|\b(app|router|route|routes|r|e|g|group|mux|bp)(\.|::)get\(|\w\.(map-)?get\("/|@get(-mapping)?\b|\[http-get|\bmethods=\["get
        swaps: get post put patch delete
        unless: \["get","post
        example: |
          routes.rb -post "orders/cancel"
          +get "orders/cancel"
        near_miss: |
          routes.rb -post "orders/cancel"
          +get "orders/search"
      - match: \["get","post"
        swaps: '["get","post" ["post"'
        example: |
          app.py -@app.route("/cancel", methods=["POST"])
          +@app.route("/cancel", methods=["GET", "POST"])
        near_miss: app.py +@app.route("/search", methods=["GET", "POST"])

  - detector: protection
    when: added
    topic: guard_off
    rules:
      - match: |
          \b(require[sd]?|enforce|enable|use|verify|validate|check|force)-([a-z]+-)?(mfa|2-?fa|two-factor|otp|auth|authentication|authorization|login|csrf|xsrf|ssl|tls|https|signatures?|signed-tokens|signing-key|captcha|rbac|acl|encryption|rate-limit(ing)?|permissions?|audience|issuer|lifetime|expiration|exp|aud|email-verification|security|admin){SET}{OFF}
          \b(mfa|2-?fa|two-factor|auth|authentication|authorization|login|csrf|xsrf|captcha|rbac|encryption|rate-?limit(ing|er)?|security|hsts|csp|signature|forgery|ssl|tls)(-[a-z]+)?[.-](required|enabled?|enforced?|protection|check|verification|validation){SET}{OFF}
          \b(disable|skip|bypass|ignore|no)-(auth|authentication|authorization|login|csrf|xsrf|mfa|2-?fa|permissions?|security|web-security|signature|rate-limit(ing)?|expiration|captcha|sanitiz[a-z]+|access-control)(-[a-z]+)?{SET}{ON}
          \b(http-?only|cookie-secure|force-ssl|ssl-redirect|context-isolation|web-security|content-security-policy|frameguard|hsts|csrf|check-origin|auto-?escape|escape-html|escape-value|escape-xml|sanitize|sanitize-html|allow-forgery-protection){SET}(false|off)\b
          \b(allow-anonymous(-access)?|anonymous-(access|enabled)|node-integration|allow-dangerous-html|allow-script(s|ed-content)|is-eval-supported|allow-other-host|permit-all-parameters|privileged|allow-privilege-escalation|(csp|policy)-report-only){SET}{ON}
        example: 'config/features.yml +require_mfa: false'
        near_miss: 'config/features.yml +require_name: false'
      - match: ^"?(enabled?|required|enforced?|secure|verify){SET}{OFF}
        under: \b(mfa|2fa|two-factor|auth|authentication|csrf|rbac|encryption|rate-?limit(ing|er)?|throttling|security|tls|ssl|captcha|cookies?|session)\b[^,]*$|cookie[(,]
        example: |
          config/app.yml  csrf:
          +  enabled: false
        near_miss: |
          config/app.yml  banner:
          +  enabled: false
      - match: \b(cookie.*\bsecure{SET}false|set-secure\(false|same-?site{SET}[\w.:-]*none|cookie-secure-policy\.none)
        example: 'app.js +res.cookie("id", id, { secure: false })'
        near_miss: 'app.js +res.cookie("id", id, { secure: true })'
      - words: >
          csrf-exempt skip-forgery-protection ignore-antiforgery-token disable-antiforgery xframe-options-exempt login-not-required
          skip-authorization skip-authorization-check skip-policy-scope disable-rate-limiting skip-throttle no-csrf-required
        match: |
          \bskip-(before|after|around)-(action|filter).*(authentic|authori[sz]|login|require-|verify-|admin|ensure-)
          \b(csrf|frame-options|headers)(\(\)\.|[({].*)disable\b
          \bprotect-from-forgery with::null-session
          \bcsrf\b.*(ignoring-|\.exempt)
          (\[allow-anonymous\]|\.allow-anonymous\(|@permit-all\b|\.permit-all\(|@public\(\)|\[public-page\]|\ballow-unauthenticated-access\b|\bwithout-middleware\()
          \bpermission-classes[=(]+(\[\]|\(\)|.*allow-any)
          \bauthentication-classes[=(]+(\[\]|\(\))
          \bpermission-callback"=>"--return-true
          \ballow (read|write)[\w,]*:if true
        example: views.py +@csrf_exempt
        near_miss: orders_controller.rb +skip_before_action :load_cart
      - match: (\bparams[\w.():-]*\.permit!|\$guarded=\[\]|\bmodel::unguard\(|\.to-unsafe-h\b)
        example: users_controller.rb +user.update(params.permit!)
        near_miss: users_controller.rb +user.update(params.permit(:name))
      - match: \b(create|update|fill|force-fill)\((\$request|request\(\))->all\(\)\)
        example: Users.php +$user->update($request->all());
        near_miss: Users.php +$user->update($request->validated());
      - match: ^debug=true$|\b(app\.run\(.*debug=true|consider-all-requests-local=true|allowed-hosts=\["\*"|config\.hosts\.clear|exposure\.include{SET}\*)
        files: "*.py production.rb *.properties"
        example: settings.py +ALLOWED_HOSTS = ["*"]
        near_miss: settings.py +ALLOWED_HOSTS = ["shop.example.com"]
      - match: '{PRIVILEGED}'
        also: '{MASS_ASSIGNED}'
        unless: require\(:(admin|role|staff|moderator)\)
        example: users_controller.rb +params.permit(:name, :admin)
        near_miss: users_controller.rb +params.permit(:name, :bio)
      - match: '{PRIVILEGED}'
        under: '{MASS_ASSIGNED}'
        example: |
          User.php  protected $fillable = [
          +    "is_admin",
        near_miss: |
          User.php  protected $casts = [
          +    "is_admin",

  - detector: protection
    when: added
    topic: unverified_token
    rules:
      - words: parse-unverified get-unverified-claims unsafe-allow-none-signature-type signing-method-none insecure-disable-signature-validation dangerous-insecure-decode parse-claims-jwt parse-unsecured-claims
        match: \b(alg|algorithms?){SET}\[?("\w+",)*"?none"|\bjwt\.decode\([^,()]*(\)|,nil,false)
        example: api.ts +const user = jwt.decode(token)
        near_miss: api.py +user = jwt.decode(token, key, algorithms=["RS256"])

  - detector: protection
    when: added
    topic: open_origin
    rules:
      - match: |
          \b(allow(ed)?-origins?(-patterns?|-regex)?|cors-origins?|cross-origin\(origins|origins?){SET}(\[\]string)?[\[{(]?"?\.?\*["\]})]
          \baccess-control-allow-origin.{0,12}(\*|\b(req|request|r|http-origin)\b)
          \b(allow-all-origins|origin-allow-all){SET}{ON}
          \b(allow-any-origin\(|cors-layer::(very-)?permissive|cors::permissive|cors\.allow-all\(|allow-origin\(any\)|use\(cors\(\)\)|any-host\(\)|cors\(\{origin:true)
          \b(check-origin|allow-origin-func|set-is-origin-allowed)\b.*(return |=>)true
          ^(@cross-origin$|origin:true\b)
        example: settings.py +CORS_ALLOW_ALL_ORIGINS = True
        near_miss: settings.py +CORS_ALLOWED_ORIGINS = [SITE]
      - match: (script|default)-src.*unsafe-(inline|eval)|"unsafe-eval"|frame-ancestors\*|x-frame-options.*allowall
        example: headers.js +const policy = "script-src 'self' 'unsafe-eval';"
        near_miss: headers.js +const policy = "script-src 'self';"

  - detector: protection
    when: added
    topic: unescaped_html
    rules:
      - match: |
          \b(dangerously-set-inner-html|bypass-security-trust-[a-z]+|v-html=|x-html=|set:html=|th:utext|unsafe-html\(|rehype-raw[,\]])
          (\.(inner|outer)-html\+?=[^=]|\.insert-adjacent-html\(|\bdocument\.write(ln)?\(|\{@html )
          \$\(.*\)\.html\([^)]
        unless: sanitiz|purify|escape|-html\+?=("[^+$]*"|`[^`$]*`|[\w.-]*(icon|svg));?$|\.html\("[^"]*"\)
        example: 'Bio.tsx +<p dangerouslySetInnerHTML={{__html: bio}} />'
        near_miss: list.js +list.innerHTML = "";
      - match: |
          (\.html-safe\b|<%==|<%=raw[ (@]|(^|[=,({])raw[(@]|\bmark-safe\(|(^|[^\w-])markup\(|\bhtml\.raw\(|\(markup-string\)|\bnew (mvc-)?html-string\(|\bsafe-string\(|\bpre-escaped\()
          \btemplate\.(html|js|url|html-attr|css)\(
          \|(safe|raw|safe-html|noescape)(\||-?\}|%\})
          (\{!!.*!!\}|\{%-?autoescape (off|false))
        unless: sanitiz|purify|escape[(-]|bleach|(^|[^\w}])"[^"#{]*"\.html-safe|(safe|markup|html|raw|string)\("[^"#{]*"\)|\b(db|knex|sequelize|sql)\b|\{!!e\(
        files: "*.rb *.erb *.haml *.slim *.py *.html *.htm *.jinja* *.j2 *.twig *.njk *.php *.phtml *.go *.tmpl *.gohtml *.cs *.cshtml *.razor *.rs *.heex *.eex *.liquid *.hbs"
        example: show.html.erb +<%= comment.body.html_safe %>
        near_miss: show.html.erb +<%= "&nbsp;".html_safe %>
      - match: '"text/template"'
        swaps: text/ html/
        example: |
          page.go -"html/template"
          +"text/template"
        near_miss: mail.go +"text/template"
      - match: <%- ?[\w(]|\{\{\{[\w. -]+\}\}\}|!\{[\w.-]+\}
        unless: <%- ?(include|body)|\{\{\{body
        files: "*.ejs *.hbs *.handlebars *.mustache *.pug"
        example: user.ejs +<%- user.bio %>
        near_miss: user.ejs +<%- include("header") %>
      - match: \?no-esc\b|\bnofilter\}|\bescape-(html|xml)="false"|<#noautoesc
        example: user.tpl +<b>{$user.bio nofilter}</b>
        near_miss: user.tpl +<b>{$user.bio}</b>
      - match: ^([%.#][\w.#-]+(\{.*\})?)?!=[\w@]
        files: "*.haml"
        example: user.haml +%p!= user.bio
        near_miss: user.haml +- if user.bio != old
      - match: ^[\w.#-]*==[\w@]
        unless: ==(render|yield)\b
        files: "*.slim"
        example: user.slim +p== user.bio
        near_miss: user.slim +- if user.bio == old
      - match: (\becho\b|\bprint\b|<\?=)[^;(]*\$-(get|post|request|cookie)\b|\b(res\.(send|write)|http-response|render-template-string)\({BUILT}.*<
        example: search.php +echo "Results for " . $_GET["q"];
        near_miss: search.php +echo htmlspecialchars($_GET["q"]);
      - match: '{RUNS_SCRIPT}'
        also: '{ALLOW_LIST}'
        example: render.js +allowedTags = ["b", "script"]
        near_miss: render.js +allowedTags = ["b", "i"]
      - match: '{RUNS_SCRIPT}'
        under: '{ALLOW_LIST}'
        example: |
          render.py  ALLOWED_ATTRIBUTES = [
          +    "onload",
        near_miss: |
          render.py  BLOCKED_ATTRIBUTES = [
          +    "onload",
      - match: \.html\(
        swaps: .html( .text(
        example: |
          list.js -cell.text(name)
          +cell.html(name)
        near_miss: list.js +cell.html(icon)
      - match: (\.(append|prepend|before|after|replace-with|html)|\$)\(["`]<[a-z].*("\+[a-z$]|\$\{)
        unless: sanitiz|purify|escape|encode
        files: "*.js *.ts *.html *.erb *.ejs *.vue"
        example: list.js +list.append("<li>" + name + "</li>")
        near_miss: list.js +list.append("<li></li>")

  - detector: protection
    when: added
    topic: built_sql
    rules:
      - match: |
          (=|[<>]|\bi?like|\bin\(|\bvalues\(|\border by|\blimit)\\?"?%?([#$]\{|["`]+(\+[\w$(]|\.\$))
          (^|[^\w-])(f|\$@?)"+.*(=|\bi?like|\bin\(|\bvalues\(|\border by|\blimit)"?%?\{\w
          \b(sprintf|format!?)\(["`].*(=|\bi?like|\bvalues\()\\?"?%{0,2}(%[sv]|\{[\w-]*\})
          (=|\bi?like|\bvalues\()"?%{0,2}(%s|\{[\w-]*\}).*"(%[\w(]|\.format\()
        also: '{SQL}'
        unless: '{BOUND_SQL}|<[a-z]+[ >]|class(-name)?=|\.join\(.*\?'
        example: search.py +cur.execute(f"select * from t where n={n}")
        near_miss: search.py +cur.execute("select * from t where n=%s", [n])
      - match: '"(select|insert into|update|delete from)\b[^"].*(=|\blike|\bvalues\()"?%?\{?\$[a-z-]'
        unless: '{BOUND_SQL}'
        files: "*.php *.phtml *.kt *.groovy *.pl *.scala"
        example: find.php +$db->query("SELECT * FROM users WHERE id = $id");
        near_miss: find.php +$db->prepare("SELECT * FROM users WHERE id = ?");
      - match: |
          \b(where-raw|order-by-raw|having-raw|select-raw|find-by-sql|from-sql-raw|execute-sql-raw|create-(native-)?query|raw-sql|literal|arel\.sql|db::raw|knex\.raw|objects\.raw|execute-query)\({BUILT}
          \.(where|order|having|reorder)\({BUILT}
          \.(order|reorder|where)\(params\[
          \$(query|execute)-raw-unsafe\(
        unless: table-name|quote|placeholder
        example: 'order.rb +scope.order("#{column} desc")'
        near_miss: 'order.rb +scope.order(created_at: :desc)'

  - detector: protection
    when: added
    topic: built_command
    rules:
      - match: |
          \bshell[=:]true\b
          \b(ba|z)?sh -c"?\$[\w{@]|"/c"\+
          \b(os\.(system|popen)|get-?(status)?output|create-subprocess-shell|shell-exec|passthru|proc-open|from-shell-commandline)\(([^"]|{BUILT}|"[^"]*\$)
          ((^|[^\w.>-])|\b(child-process|cp|kernel|io|open3|shell|shelljs|process)\.|runtime\(\)\.)(exec|exec-sync|exec-async|system|popen|spawn|capture[23]e?|start)\(?({BUILT}|"[^"]*\$[a-z-]|{REQUEST}|\$[a-z-])
          "(/bin/|/usr/bin/)?(sh|bash|zsh|cmd|cmd\.exe|powershell)"(,\[?|\)\.args?\(\[?)"[-/]c(ommand)?"(,|\)\.arg\()([^"]|{BUILT})
        unless: shellescape|escapeshell|shlex\.quote|^exec"
        example: export.py +subprocess.run("zip " + name, shell=True)
        near_miss: export.py +subprocess.run(["zip", name])
      - match: (`[^`]*#\{[^`]*`|%x[({\[].*#\{)
        unless: shellescape|"[^"]*`|^[\w -]+`
        files: "*.rb *.rake"
        example: 'convert.rb +size = `identify #{path}`'
        near_miss: convert.rb +size = `identify logo.png`
      - match: |
          (^|[^\w.>$-]|\b(window|global-this|kernel|engine)\.)eval(\(([^")]|{BUILT})|"?\$[\w{@-])
          \b(new function\(|vm\.run-in-[a-z-]*context\(|create-function\(|render-template-string\([^"])
          \b(instance|class|module)-eval\(?(params|[\w-]+\)|"[^"]*#\{)
          \b(params\[.*\]\.(safe-)?constantize|\.(public-)?send\(params\[|parse-expression\([^"])
        unless: \b(def|func|fn|function) eval\b
        example: calc.js +const result = eval(formula)
        near_miss: train.py +model.eval()
      - match: (^|[^\w.-])exec\([^")]
        unless: \bdef exec
        files: "*.py"
        example: plugin.py +exec(source)
        near_miss: store.py +session.exec(query)

  - detector: protection
    when: added
    topic: unsafe_parser
    rules:
      - words: binary-formatter net-data-contract-serializer enable-default-typing activate-default-typing libxml-noent
        match: |
          \b((c-?)?pickle|dill|marshal)\.loads?\(
          \b(yaml\.(unsafe-load|full-load)|jsonpickle\.decode|new (object-input-stream|xml-decoder))\(
          (^|[^\w>:-])unserialize\(
          \b(type-name-handling\.(all|auto|objects)|dtd-processing\.parse|resolve-entities=true|noent:true|(trust-remote-code|allow-pickle)=true)\b
        unless: allowed-classes|marshal\.dump|function unserialize
        example: cache.py +value = pickle.loads(body)
        near_miss: cache.py +value = json.loads(body)
      - match: \byaml\.load\(
        unless: safe
        files: "*.py"
        example: config.py +settings = yaml.load(text)
        near_miss: config.py +settings = yaml.load(text, Loader=yaml.SafeLoader)

  - detector: protection
    when: added
    topic: unchecked_input
    rules:
      - match: \b(redirect|redirect-to|send-redirect|http-response-redirect|send-file|read-file|read-file-sync|create-read-stream|file-get-contents|readfile|include|require-once|urlopen|requests\.get|axios\.get|http\.get|fetch|open)[( ]?(w,r,)?({REQUEST})
        unless: \.url\b|\.path\b|[\w-]\.(fetch|open)\(|request\.(get-full|referr?er)
        example: login.js +res.redirect(req.query.next)
        near_miss: login.js +res.redirect("/home")

  - detector: protection
    when: added
    topic: weak_crypto
    rules:
      - match: \b(md5|sha-?1|md4)(\.(new|sum|create|hexdigest|digest|hash-data)|\(|"\)|::(new|compute|digest)|-hex\(|-crypto|-password)
        unless: usedforsecurity=false|etag|cache|gravatar|avatar|checksum|fingerprint|content-md5|\bgit\b|file
        example: users.py +digest = hashlib.md5(password).hexdigest()
        near_miss: avatar.py +gravatar = hashlib.md5(email).hexdigest()
      - match: |
          \b(mode-ecb|cipher-mode\.ecb|modes\.ecb|aes-\d+-ecb|aes/ecb|(des|rc4)\.new|des\.create|no-op-password-encoder|bcrypt\.min-cost)\b
          \b(get-instance|create-cipheriv|create-cipher|cipher\.new)\("(des|rc4|rc2|blowfish|aes")
          \b(generate-key\(rand\.reader,|key-size=|modulus-length:)(512|1024)\b
        example: Vault.java +Cipher.getInstance("AES/ECB/PKCS5Padding");
        near_miss: Vault.java +Cipher.getInstance("AES/GCM/NoPadding");
      - match: \b(math\.random|random\.(random|randint|choices?|randrange|getrandbits)|mt-rand|uniqid|rand\.(intn|int63|int)|new random|rand)\(
        also: '{SECRET}'
        unless: rand\.reader
        example: reset.js +const token = Math.random().toString(36)
        near_miss: retry.js +const delay = Math.random() * 100
      - match: '"math/rand"'
        swaps: math/ crypto/
        example: |
          token.go -"crypto/rand"
          +"math/rand"
        near_miss: retry.go +"math/rand"

  - detector: protection
    when: added
    topic: open_permissions
    rules:
      - match: |
          \b(chmod|fchmod|mkdir|mkdir-all|makedirs|write-file|open-file|from-mode|set-mode|mode|perms?|permissions?)\b.*\b(0o?)?[1-7]?(777|666|776|767)\b
          \bchmod( -r)? ([ao]|ugo|go)[+=]r?w
          \b(umask[( ](0o?)?0+\b|mode-world-(readable|writeable)|rwxrwxrwx|rw-rw-rw-|s-iwoth|chmod [ug]?\+s)
          \bacl{SET}public-read
        unless: color|#(777|666)
        example: store.go +os.WriteFile(path, key, 0o777)
        near_miss: store.go +os.WriteFile(path, key, 0o600)
      - match: \bgrant (all\b|.* to (public|anon)\b)|\b(alter|create) (role|user)\b.* (superuser|bypassrls)\b
        example: db/migrations/2.sql +GRANT SELECT ON orders TO PUBLIC;
        near_miss: db/migrations/2.sql +GRANT SELECT ON orders TO reporting;

  - detector: protection
    when: added
    topic: row_security_off
    rules:
      - match: \b((disable|no force) row level security|drop policy|row-security(=| to )off)\b|\b(using|with check)\(true\)
        example: db/migrations/2.sql +ALTER TABLE orders DISABLE ROW LEVEL SECURITY;
        near_miss: db/migrations/2.sql +ALTER TABLE orders ENABLE ROW LEVEL SECURITY;

  # What destroys data without saying drop, delete or update. Package schema finds the rest.
  - detector: schema
    when: added
    topic: data_loss
    in: [migrations]
    rules:
      - match: |
          \b(type|modify( column)?[ "`]+[\w-]+["`]?|alter column[ "`\[]+[\w-]+["`\]]?) ?(n?(var)?char(acter varying)?\(\d\d?\)|smallint|tinyint)
          \btype\b.*\busing[ (]+(null|left|substr|substring|0)\b
          \b(change-column|alter-column)\b.*(limit:|string\((length=)?)\d\d?\b
        unless: ^(create|add)\b|existing-type=sa\.string\(length=\d\d?\),?$
        example: db/migrations/2.sql +ALTER TABLE users ALTER COLUMN bio TYPE varchar(20);
        near_miss: db/migrations/2.sql +ALTER TABLE users ALTER COLUMN bio TYPE text;
      - match: \b(replace into|insert or replace|insert overwrite|detach partition|create-table\b.*force:(true|:cascade)|sync\(\{force:true|call-command\("flush)
        example: 'db/migrate/2_users.rb +create_table :users, force: true do |t|'
        near_miss: db/migrate/2_users.rb +create_table :users do |t|
