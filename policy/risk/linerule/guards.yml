# Guards: code that protects, and whose removal is high risk.
terms:
  SET: '"?\]?(:bool(ean)?)?(:=|=>|=|:|,|\(| |>|"|"value=)[":]?'
  ON: (true|1|yes|on|required?|always|strict)\b
  TESTED: '\b(if|elif|elsif|unless|when|return|assert|guard|and|or|not|ensure|require|show)\b|&&|\|\||![\w$(@]|\?'
  OWNER: (user|owner|creator|author|tenant|account|org|organi[sz]ation|team|workspace|customer|company|member|group)
  # What holds records that others may not see.
  HOLDER: (user|owner|tenant|account|org|organi[sz]ation|team|workspace|customer|company|project|repo|repository|board|space|site|store|shop|course|event)
  CONDITION: ^(\}?else ?)?(if|elif|elsif|unless|guard)\b
  IS_POST: (req|request)(\(\))?(\.|->|::)(post\?|is-post\b|is-method\("post"\))
  REFUSES: (^|[;{)])(raise|throw|abort|halt|fail|bail!)\b|\berrors\.(add|append)\b|\breturn\b.*\b(err|error|errors|errorf|bad-request|not-found)\b
  REPLACES: \b(replace|replace-all|gsub!?|re\.sub|preg-replace|str-replace|translate)\(
  HTTP_FAULT: \b(catch|except|rescue|case|class|expect|type|interface|enum)\b|[=!]=\(?[\w.:-]*(40[13]|unauthori[sz]ed|forbidden)|\.is\(|instanceof|@api|description

groups:
  - detector: protection
    when: removed
    topic: csrf_check
    rules:
      - words: csrf xsrf csurf nosurf antiforgery anti-forgery protect-from-forgery forgery-protection authenticity-token cross-origin-protection
        unless: exempt|skip|ignor|disable|\bexcept\b|trusted-origins
        example: settings.py -"django.middleware.csrf.CsrfViewMiddleware",
        near_miss: views.py -@csrf_exempt
      - match: |
          \b(verify|check|validate)-(nonce|origin|referr?er|state)\b
          \bcheck-(admin|ajax)-referer\b
        example: admin.php -check_admin_referer("save");
        near_miss: admin.php -log_referer($request);
      # CSRF checks pass GET by, so an action relies on refusing it.
      - match: |
          ^@require-(post\b|http-methods\(\[("(post|put|patch|delete)",?)+\])
          (!|\bunless |&&|\band )[\w$>-]*\b{IS_POST}|\b{IS_POST}(\(\))?(&&|and\b)
          \brequire-post-request\(
        example: views.py -@require_POST
        near_miss: views.py -@require_GET

  - detector: protection
    when: removed
    topic: signature_check
    rules:
      - match: |
          \b(verify|validate|check|is-valid|valid|has-valid)(-[a-z0-9]+){0,2}-(signature|sig|hmac|jwt|webhook|checksum|digest|integrity|captcha|recaptcha|turnstile)s?\b
          \b(jwt|jws|jose|jsonwebtoken|signature|signer|verifier|hmac|mac|webhooks?|wh|crypto|subtle|rsa|ecdsa|ed25519|public-key|sig)(\.|::|->)verify
          \b(jwt-verify|parse-with-claims|parse-claims-jws|parse-signed-claims|with-valid-methods|signing-method-hmac|openssl-verify|construct-event|validate-payload)\b
          \b(gpg --verify|cosign verify|sha(256|512)sum (-c|--check)|shasum.* -c)\b
          \bintegrity="sha|\b(signature|hmac)-(is-)?(valid|matches|verified)[?(]
        example: hook.ts -const user = jwt.verify(token, key)
        near_miss: mail.ts -const footer = renderSignature(user)
      - words: constant-time timing-safe compare-digest secure-compare hash-equals fixed-time-equals ct-eq
        match: \b(hmac\.equal|message-digest\.is-equal)\(
        example: hook.go -if !hmac.Equal(want, got) {
        near_miss: list.go -if !bytes.Equal(want, got) {
      - match: \b(algorithms[=:]\[|(token|claims|jwt)[\w.-]*\.(valid|is-expired|expired)\b|(is-token-expired|is-revoked|token-revoked)\b)
        example: api.go -if !token.Valid {
        near_miss: form.go -if !form.Valid {

  - detector: protection
    when: removed
    topic: access_check
    rules:
      - match: |
          \b(require[sd]?|ensure|check|verify|assert|enforce|must|validate|needs)(-[a-z]+){0,2}-(admin|administrator|auth[nz]?|authenticat(ed|ion)|authori[sz](ed|ation)|login|logged-in|signed-in|permissions?|perms?|roles?|owner|ownership|access|privileges?|superuser|staff|api-key|membership|capability|acl|password|credentials|mfa|2fa|otp|totp|rights|sign-in|sudo|visibility|authority)\b
          \b(require[sd]?|ensure|enforce|must-be|must-have)-(current-|valid-)?(user|session|scopes?|token|member|policy|claim|manager|moderator|editor)\b
          \b(check|verify|validate)-(access-|auth-|api-|bearer-|id-|user-)?(token|session|scopes?)\b
          \b(with-(auth|admin|permission|api-auth|page-auth)|(only|restrict-to)-(admin|owner|staff)s?)\b
        unless: '{SET}(false|0|no|off)\b|\b(skip|no)-|-referer'
        example: routes.ts -router.use(requireAdmin)
        near_miss: routes.ts -router.use(requireBody)
      - match: |
          \b(admin|auth|authed|authenticated|sign-in|authentication|authorization|login|permission|staff-member|superuser|role|jwt|token|scope|owner|mfa|access|api-key)s?-(required|only|guard|middleware|check|checker|interceptor|allowed)\b
          \b(user-passes-test|permission-classes|authentication-classes|access-mixin|is-admin-user|(protected|private|admin|authed)-(procedure|route))\b
        unless: '{SET}(false|0|no|off)\b|allow-any'
        example: views.py -@permission_required("orders.delete")
        near_miss: forms.py -name_required = True
      - match: |
          \bhas-(any-|all-|object-|[a-z]+-)?(role|permission|perm|authority|access|scope|privilege|capability|right)s?\b
          \bis-(site-|super-|org-|team-|system-|group-)?(admin|administrator|superuser|super-user|staff|owner|authenticated|authori[sz]ed|logged-in|signed-in|granted|in-role|member|moderator|permitted|banned|suspended|anonymous)\b
          \b(admin|superuser|staff|owner|logged-in|signed-in|authenticated|authorized|permitted|moderator|can|cannot|allowed-to|owned-by)\?
          \b(user|account|member|viewer|actor|doer|session|caller|principal)(\(\))?\??(\.|->)(admin|can|cannot|can-[a-z]+|owns)\b
          \b(can|may)-(user-)?(access|edit|update|delete|manage|view|read|write|create|modify|administer|transfer|invite)[\w-]*[(?]
        also: '{TESTED}|\.has-|^has-|[=(,][\w$.>-]*\b(is|has|can)-[\w-]+\('
        example: orders.go -if !user.IsAdmin {
        near_miss: orders.go -if !order.IsEmpty {
      - match: |
          @(pre-authorize|post-authorize|secured|roles-allowed|deny-all|authenticated|requires-[a-z]+|use-guards|roles|permissions|authori[sz]ed?|auth|enable-(global-)?method-security|enable-web-security)\b
          \[(authorize|is-granted|protect|has-[a-z-]+|security)\b
          \.(authenticated|fully-authenticated|deny-all|use-authori[sz]ation|use-authentication)\(
        example: Orders.java -@PreAuthorize("hasRole(ADMIN)")
        near_miss: Orders.java -@Transactional
      - match: |
          (^|[^\w-])(authori[sz]e|authenticate)(-[a-z]+){0,3}([!(:@ ,)]|$)
          \b(load-and-authorize-resource|policy-scope|accessible-by|verify-policy-scoped|deny-access-unless-granted|current-user-can|abort-unless|gate::(allows|denies|check|any)|(auth|guard)(::|\(\)->)check|enforcer\.enforce)\b
          \bmiddleware[("\[=>:]+.*\b(auth|can:|verified|signed|admin|role:|permission:)
          \b(depends|security)\([\w.-]*(current-[\w-]*user|admin|auth\b|permission|token|api-key)
        unless: \bskip-|without-middleware|^[\w-]+:$
        example: orders_controller.rb -before_action :authenticate_user!
        near_miss: orders_controller.rb -before_action :load_author
      - match: |
          \b(authori[sz]ation|authorizer|authz|permissions?|privileges|acl|access-control|security|ability|guardian)(-[a-z]+)?((\.|::|->)[\w-]+(\([^()]*\))?)?(\.|::|->)(check|assert|ensure|enforce|require|can|cannot)\b[\w-]*[(!?]
          \b(assert|ensure|check|require)-can\b
          \b(access|auth|acl|permissions?)-(has|ensure|require|verify|can)\b[\w-]*\(
        example: api.php -$this->authorization->check($user, $id);
        near_miss: api.php -$this->authorization->refresh($user);
      - match: '[(,](auth|authn|authz|authenticated|is-authenticated|is-logged-in|is-admin|is-owner|protect|admin|jwt-auth|basic-auth)(\([^()]*\))?[,)]'
        also: \b(app|router|routes?|server|api|r|e|g|m|mux|group)\.(use|get|post|put|patch|delete|all|group|route|with)\(
        example: app.js -app.use("/admin", auth, admin)
        near_miss: app.js -render(auth, page)
      - match: |
          \b(permission-denied|access-denied|not-authori[sz]ed|unauthenticated|forbidden|unauthori[sz]ed|forbid)\b
          \b(status|status-code|code|abort|send-status|send-error|write-header|halt|head|json|error|exception|response)[(=: ]{1,2}40[13]\b
        also: \b(return|throw|raise|abort|halt|head|render|err|error|status|respond|reject|fail|json)\b
        unless: '{HTTP_FAULT}'
        example: api.py -raise HTTPException(status_code=403)
        near_miss: client.js -if (response.status === 403) return retry()
      - match: |
          \b{OWNER}(-|\??\.|->|\(\)\.get-)u?id(\(\))?(\.to-string\(\))?(!==?|===?|\.equals\()[\w$@.>()?-]*(user|owner|session|claims|auth|current|viewer|actor|doer|tenant|creator|principal)
          \b(owner|author|creator|user|created-by)(!==?|===?| is not )[\w$@.>-]*(current-user|request\.user|req\.user)
          \b(current-user|request\.user|req\.user|session\.user|user)((\??\.|->)id)?(!==?|===?)[\w$@.>-]*[.>](owner|author|creator|user|created-by)\b
          \brole(\(\))?(!==?|===?)([\w."$:-]*(admin|owner|staff|super|manager|moderator|editor|viewer|guest|member)|[\w.-]*roles?(\.|::|-)[\w-]+)
          \broles\??\.(includes?|contains)\??\(
        unless: \.(any|count|select)\(
        example: notes.go -if note.OwnerID != user.ID {
        near_miss: notes.go -if note.OwnerID == 0 {
      # A record that was found by its id must be of the project that was asked for.
      - match: |
          (\.|->|\[")(get-)?{HOLDER}(-|\??\.|->)id("\]|\(\))?!==?(\(int\))?[\w$@.>()?"\[-]*\b{HOLDER}[\w.>()?"\[-]*\bid\b
          \b{HOLDER}(-|\??\.|->)id!==?(\(int\))?[\w$@>?-]+(\.|->|\[")[\w.>?-]*\b{HOLDER}-id\b
          ![\w.()-]*\b{HOLDER}-id(\(\))?\.equals\([\w.()-]*\b{HOLDER}\b
        also: '{CONDITION}|\b(if|unless)\b'
        unless: \b(prev|previous|last|old|selected|active|cached)\b
        files: "*.go *.py *.rb *.php *.java *.kt *.cs *.rs *.ex *.js *.ts"
        example: files.go -if file.ProjectID != project.ID {
        near_miss: files.go -if file.ProjectID != 0 {
      - match: ^revoke\b.* from\b
        example: db/grants.sql -REVOKE ALL ON orders FROM PUBLIC;
        near_miss: db/grants.sql -GRANT SELECT ON orders TO reporting;
      - match: ^(auth-basic|auth-request|auth-type|deny all|deny from|require (valid-user|all denied|group|ip)|internal;|ssl-verify-client on)
        example: site.conf -deny all;
        near_miss: site.conf -gzip on;
      - match: '[(,]req-([a-z]+-)?(admin|token|sign-in|login|auth|owner|ownership|member|membership|writer|reader)(\([^()]*\))?[,)]'
        also: ^\}|\.(use|get|post|put|patch|delete|group|route|combo)\(
        example: routes.go -}, reqLogin)
        near_miss: routes.go -log(id, reqToken)
      - match: ^40[13],?$|^(return\b.*|[})]),40[13]\)?$
        unless: ^return\[
        under: ^(return|if|elif|else|def|raise|abort)\b
        example: |
          api.py -if team.locked:
          -    return {"ok": False}, 403
        near_miss: |
          api.py -RETRIED = [
          -    403,
      - match: |
          (!|\bnot |\bunless )\(?(await )?[\w$@.>?-]*\b(can|may)-(access|edit|update|delete|manage|view|see|read|write|modify|create|upload|download|share|admin)\b
          (!|\bnot |\bunless )\(?(await )?[\w$@.>?-]*\b(user-can|user-owns|is-author|is-creator|is-accessible|is-visible-to|belongs-to-{OWNER}|authed)\b
          \b(user|account)(\(\))?\??(\.|->)(is-)?(active|enabled|disabled|blocked|banned|suspended|locked|deactivated|verified|confirmed|email-verified)\b
          \bnot in [\w.-]+\.(members|owners|admins|collaborators)\b|\.(members|owners|admins|collaborators)\.(includes?|contains|exists)\b
        also: '{CONDITION}|{REFUSES}'
        example: login.go -if user.Disabled {
        near_miss: menu.go -if item.Disabled {
      - words: reset-session cycle-key session-regenerate-id change-session-id update-session-auth-hash logout-other-devices
        match: |
          \bsession(\(\))?(\.|->)(regenerate|invalidate|renew)
          \b(revoke|invalidate|clear|delete|destroy)-(all-|other-|user-)+(sessions|tokens)\(
        example: account.rb -reset_session
        near_miss: account.rb -reset_form
      - match: \b(password|passwd)[\w-]*\b.*\b(required|min-?length|min)[=:(]+(true|[1-9])|\b(password-min-length|min-password-length)\b|\b(len\(password\)|password\.length)<
        unless: ^<
        example: forms.py -password = Field(required=True)
        near_miss: forms.py -name = Field(required=True)
      - match: |
          \b(user|member|account|viewer|actor|session|claims)\??(\.|->)(perms?|permissions?|privileges|abilities|rights)\??(\.|->|\[")[\w-]+
          \b(user|member|viewer|actor|ability|policy)(\([^()]*\))?\??(\.|->)(may|allowed|allows|permits?|check-can|role)-[\w-]+[(?]
          \b(editable|addable|deletable|viewable|readable|writable|manageable|accessible|visible)(-(by|to|for)[(?]|\?\([\w@.-]*user)
          -(editable|addable|deletable|viewable|manageable)\?
        also: '{TESTED}'
        example: files.go -if !user.Perms.Download {
        near_miss: files.go -if !user.Prefs.Download {

  - detector: protection
    when: removed
    topic: owner_filter
    rules:
      - match: |
          \bcurrent-{OWNER}\.[\w-]+\.(find|where)
          \b{OWNER}(-id)?(==?|:)(self\.)?(request\.user|req\.user|current-{OWNER}|session\.user|ctx\.(session\.)?user|\$?auth(\.|::|\(\)->)(user|id))
          \b(objects?|query|queryset|records?|scope)[\w-]*(-|\.|::|->)for-(current-)?(user|owner|tenant)\b
          \b(filter|restrict|limit|scope|apply)-([a-z]+-){0,2}(permissions?|perms?|permitted|access|accessible|visibility|owner|ownership|tenant)\b[\w-]*\(
          (\.|::|->)(visible-(to|for)[\w-]*|owned-by|readable-by|where-belongs-to)\(|\bqueryset=[\w.-]+\.none\(\)
          (\buser\(\)|\$user)->[\w-]+\(\)->(find|where)
        unless: \b(const|let|var|log|logger)\b|^{OWNER}(-id)?=[^,]*$
        example: views.py -Order.objects.get(id=id, owner=request.user)
        near_miss: views.py -user = request.user
      - match: \bget-(object|list)-or-404\(.*,{HOLDER}(-id|--[\w-]+)?=.*,|\bget-(object|list)-or-404\(.*=.*,{HOLDER}(-id|--[\w-]+)?=
        example: views.py -get_object_or_404(File, pk=pk, project=project)
        near_miss: views.py -get_object_or_404(Settings, project=project)
      - match: |
          \b(where|and)[ ("`]+([\w"`]+\.)?["`]?(user|owner|creator|tenant|account|org|organi[sz]ation|workspace)-id["`]?(=|",)
          \b(where|filter|filter-by)[:(][^;]*\b(user|owner|creator|tenant|account|org|organi[sz]ation|workspace)-id\b
          \b(find|delete|exists)[\w-]*-and-(user|owner|tenant|account)\b
        unless: \(id[=:][\w.-]*\)
        example: store.go -"DELETE FROM notes WHERE id = ? AND user_id = ?"
        near_miss: store.go -"SELECT id, user_id FROM notes"
      - match: |
          \b(get|find|load|delete|update)(-[a-z]+)+-(of|for|in)-({OWNER}|repo|project)-by-[\w-]+\(
          \b(get|find|load|delete|update)(-[a-z]+)*-by-(id-(and|for)-({OWNER}|repo|project)|({OWNER}|repo|project)(-id)?-and-id)\b
          \b(get|find|load|delete|update)(-[a-z]+)*-by-id\(([^()]*,)?[\w$.>-]*\b(current-user|req\.user|request\.user|tenant|owner)[.>-]+id\b[^()]*,
        example: notes.go -note := store.GetNoteOfUserByID(user.ID, id)
        near_miss: notes.go -user := store.GetUserByID(id)
      - match: \b(is-)?(hidden|private|banned)"?(==?|:|=>|,)(false|0)\b|\b(is-)?(public|published)"?(==?|:|=>|,)(true|1)\b
        also: (\.|->|::)(where|filter|filter-by)\(
        example: posts.py -posts = posts.filter(is_private=False)
        near_miss: posts.py -post = Post(is_private=False)
      - match: \b(get|find|list|load|fetch)-(accessible|authori[sz]ed|permitted|viewable|readable|owned)-[\w-]+\(
        unless: accessible-name
        example: books.py -book = get_accessible_book(id)
        near_miss: books.py -book = get_newest_book(id)
      - match: \.visible(-[a-z-]+)?(\.|\([\w@.-]*user)
        files: "*.rb *.erb *.py *.ex"
        example: notes.rb -Note.visible.find(id)
        near_miss: notes.rb -Note.recent.find(id)

  - detector: protection
    when: removed
    topic: escaping
    rules:
      - words: >
          sanitize sanitise sanitizer sanitized dom-purify dompurify bleach bluemonday ammonia loofah nh3 html-purifier
          htmlspecialchars htmlentities esc-html esc-attr esc-url esc-js esc-sql wp-kses strip-tags escapeshellarg escapeshellcmd
          shellescape shellwords shell-quote html-encode encode-for-html format-html conditional-escape
          quote-ident quote-identifier quote-literal quote-table-name quote-column-name filter-xss addslashes htmlesc htmlescape htmlencode escapehtml sanitization sanitisation
        match: |
          \b(html|xml|js|json|sql|shell|csv|ldap|like|regexp?|attr|javascript)-escape(-string|r)?\b
          \bescape-(html4?|xml|js|sql|shell|csv|ldap|like|reg-?exp?|attr|attribute|javascript|string|once|filter|formula|markup)\b
          \b(escape-(scripts?|quotes?|args?|path|query|param|value|text|content)|(strip|remove|clean)-(scripts?|unsafe|html))\b
          \b(replace|replace-all|gsub|str-replace)\(.*,@?"(\\\\[\\"%-]|&(lt|gt|amp|quot|#39|#x27);|""")
          (\bv-pre\b|\bng-non-bindable\b|"javascript:|\bsafer-resolver\b|\bsandboxed-environment\b)
          \b(shlex\.quote|pipes\.quote|connection\.quote|encode\.for-[a-z]+|jsoup\.clean|regexp\.quote-meta|pattern\.quote|preg-quote)\b
          (^|[^\w-])(escape|xss)\(
          \|(escape|escapejs|force-escape|e)(\}\}|\("|\|nl2br)
          (<%=h[ (@]|\becho e\(|<c:out\b|\bautoescape{SET}(true|select))
        unless: bypass|-escape-key|key-?(code|down)|{SET}false
        example: page.js -show(DOMPurify.sanitize(bio))
        near_miss: dialog.js -if (key === "Escape") close()
      - match: |
          (^|[^\w.-])(esc|html(::|\.)encode|he\.encode)\(
          \|(escape:|striptags\b|strip-html\b)
          \b(html-(special-?chars|entities)|(replace|encode)-(html-)?entities|encode-(html|xml|attr))[\w-]*\(
        example: page.php -<b><?= esc($name) ?></b>
        near_miss: page.php -<b><?= desc($name) ?></b>
      # These languages' frameworks name the function by one letter.
      - match: (^|[^\w$@-])[eh]\([\w$@]|(#\{|<%=)[hj]( \w|@|\()
        files: "*.rb *.erb *.haml *.slim *.php *.phtml"
        example: tags.rb -content_tag :p, h(text)
        near_miss: tags.rb -content_tag :p, t(text)
      - match: \?(x?html|js-string)\}|\|h\}
        files: "*.ftl *.ftlh *.mako"
        example: page.ftlh -<b>${name?html}</b>
        near_miss: page.ftlh -<b>${name?trim}</b>
      - match: |
          \b(db|pdo|conn|connection|database|dbh|dbr|dbw)(\(\))?(\.|->)(quote|add-quotes|escape)\(
          \bwpdb->prepare\(|\bsql\.(identifier|literal)\(
        example: find.php -$where = "name = " . $db->quote($name);
        near_miss: find.php -$text = $reply->quote($name);
      - match: |
          {REPLACES}(r?"/?|/)\[\^(a-z|0-9|\\w)[^\]]*\]
          {REPLACES}(r?"/?|/)(\[?(\\r\\n|\\n\\r)\]|\[\\(x00|u0000|0)|\[<>|<script|\\?\.\\?\.(\\?/|["/]))
          {REPLACES}.*,"\\\\[^\w"]"
        unless: slug
        example: embed.js -name = name.replace(/[^a-z0-9]/g, "")
        near_miss: embed.js -name = name.replace(/\s+/g, " ")
      - match: (\(int\)|\b(intval|absint|filter-var)\()\$-(get|post|request|cookie)\b
        example: find.php -$id = (int) $_GET["id"];
        near_miss: find.php -$id = (int) $row["id"];
      - match: ',"--(end-of-options)?"[,)\]]|\b(append|push|arg|add-args?)\("--"\)'
        also: \b(git|exec|command|cmd|spawn|run|popen|args?|system)\b
        example: log.go -exec.Command("git", "log", "--", name)
        near_miss: table.go -cell(row, "--")
      - match: |
          \|[\w-]*(clean|strip|purify|filter)[\w-]*\|(safe|raw)\b
          \.text\([^()]+\)\.html\(\)
          \b(href|src|action)=\\?"+(\+|\$\{)encode-uri
          \b(escape|neutrali[sz]e|defang|scrub)-[\w-]+\(
          [" ]--?[a-z][\w:-]*=?\\"(\{[\w-]*\}|%s|[#$]\{)
        unless: escape-(key|press|handle)|(on|handle)-escape
        example: page.html -{{ bio|clean_markup|safe }}
        near_miss: page.html -{{ bio|title }}

  - detector: protection
    when: removed
    topic: path_check
    rules:
      - words: secure-filename safe-join secure-join is-relative-to commonpath path-traversal directory-traversal dir-traversal zip-slip enclosed-name
        unless: \bsafe-join\((\[|[\w@.-]+\.map)
        match: |
          \b(filepath\.is-local|fs\.valid-path|os\.open-(in-)?root)\b
          \b(is|ensure|check|validate|assert)-(safe-|valid-)?(sub-?path|path-(inside|within|safe)|within-(root|base|dir)|inside-(root|base|dir)|safe-(path|file))
          \b(contains|includes?|starts-?with|start-with|has-prefix|index-of|strpos)\??\(([\w$.-]+,)?"\.\.[/\\]*"
          "\.\."(not )?in\b
          \b(safe|secure|clean)-([a-z]+-)?(file-?name|path|join)\(
          \bis-(contained-in|within|inside|under|sub-?dir(ectory)?|child-of)[\w-]*\(.*(path|dir|root|folder)
          (!|\bnot )[\w$.()>-]*(path|dir|file|target|dest|resolved)[\w.()>-]*\.(starts-?with|start-with\?)\([\w$.>(-]*(path|dir|root|folder)
          \.(normalize|to-real-path|get-canonical-path)\(\)\.starts-with\(
          \b(basename|filepath\.base|path\.get-file-name)\([\w$.>-]*(file-?name|original-?name|upload)
          ^(if|unless)\b.*(\b(realpath|abspath|canonical-path|canonicalize|get-full-path)\b|\.(resolve|absolute)\(\))
          \b(starts-?with|start-with|has-prefix)\??\(([\w$.-]+,)?[\w$.(-]*(base|root|upload|dest|target|allowed|data|storage|public)-?(dir|directory|path|folder|root)\b
        example: files.py -name = secure_filename(upload.name)
        near_miss: files.py -name = short_filename(upload.name)
      - match: |
          \b(join|resolve|combine)\(.*,[\w.:-]*\b(basename|base|get-file-name|clean)\(
          \b[a-z]*path[a-z-]*\.clean\(
          \b(is|validate|check)-(valid-|safe-|malicious-)?(file-?name|file-path|path)\(
          \b(o-nofollow|nofollow-links|eval-symlinks)\b|^(if|unless)\b.*\b(is-?(sym-?)?link|is-symbolic-link|symlink\?|issym)[( ]
        example: notes.js -file = path.join(root, path.basename(id))
        near_miss: notes.js -title = path.basename(file)
      - match: |
          \b(stri?pos|index-of)\(.*\b(base|root|upload|uploads|dest|allowed|storage|public)-?(dir|directory|path|folder|root)\b.*\)(!==?|===?)0
          ![\w$.-]+\.starts-with\(.*\b(base|root|upload|uploads|allowed|storage)-?(dir|directory|path|folder|root)\b
          \bbasename\((\$-(get|post|request|files)\b|params\[|req\.|request\.)
          \bsend-from-directory\(|\bextractall\(.*filter="(data|tar)"
        example: files.php -if (strpos($real, $baseDir) !== 0) {
        near_miss: files.php -if (strpos($name, $prefix) !== 0) {

  - detector: protection
    when: removed
    topic: upload_check
    rules:
      - match: |
          \b(allowed|permitted|accepted|blocked|forbidden|supported)-(file-|image-|upload-)?(ext|extension|mime|mime-?type|content-type|file-type)s\b
          \b(is-allowed|is-valid|allowed|validate|check)-(file|extension|mime|mime-type|file-type|upload)\b
        also: \b(if|unless|in|includes?|contains|has|validates?)\b|(file|upload|type|extension)\(
        example: 'upload.py -if suffix not in ALLOWED_EXTENSIONS:'
        near_miss: upload.py -hint = ALLOWED_EXTENSIONS

  - detector: protection
    when: removed
    topic: file_mode
    rules:
      - match: \b(0o?|chmod )[4-7][0-7]0\b|\bumask[( ]0o?[0-7]+
        also: chmod|umask|mode|perm|open|write|mkdir|makedirs
        example: keys.go -os.Chmod(path, 0o600)
        near_miss: keys.go -os.Chmod(path, 0o644)

  - detector: protection
    when: removed
    topic: address_check
    rules:
      - words: ssrf block-private url-has-allowed-host-and-scheme is-local-url local-redirect wp-safe-redirect trusted-host-middleware host-authorization
        match: |
          \b(is|check|validate|ensure|assert)-(safe|allowed|trusted|internal|private|blocked|same|valid-redirect|public)-(url|uri|redirect|host|hostname|origin|ip|address|domain|network|scheme|protocol)\b
          \b(safe-(redirect|url|href|fetch|transport|dialer)|(validate|check|verify)-(redirect|return|callback|outbound|webhook)-?(url|uri|to)?)\b
          \b(ip|addr|address)\.(is-)?(private|loopback|link-local)
          \b(allowed|trusted|blocked|safe)-(host|origin|domain|ip|scheme|protocol|redirect|url)s\.(includes?|contains|has|some)\b
          \bin [\w.-]*(allowed|trusted|blocked|safe)-(host|origin|domain|ip|scheme|protocol)s\b
          \ballow-other-host:false|\braise-on-open-redirects=true|\bredirect-to\b.*\bonly-path(:|=>)true
          (!|\bnot |\bunless )[\w.$>:-]*\bis-(valid|safe|allowed)(-[a-z]+)?-(url|uri|host|redirect|origin)\b
          \b(allow|allowed|trusted|cors)-origins?(==|!=|\))|\borigin(===?|!==?)[\w."-]*(origin|http)
        example: fetch.go -if ip.IsLoopback() {
        near_miss: fetch.go -if ip.IsValid() {
      - match: |
          \b(starts-?with|start-with\?|has-prefix)\(([\w$.-]+,)?\(?"(https?(:|://)?|//)"
          (\.scheme|\.protocol|\.get-scheme\(\))(!==?"http| not in[(\[{ ])
          \b(validate|valid|check|verify)-(url|uri|host|hostname|scheme|redirect)\??\(
        also: '{TESTED}|^(await )?[\w$.>-]*validate-'
        unless: location\.protocol
        example: 'profile.py -if not site.startswith("https://"):'
        near_miss: 'profile.py -if not site.startswith("www."):'
      - match: \b((allow|follow)-redirects?|allow-auto-redirect|followlocation|max-redirects){SET}(false|0)\b|\b(err-use-last-response|disable-redirect-handling)\b|\bredirect:"(manual|error)"
        example: hook.py -post(url, allow_redirects=False)
        near_miss: hook.py -post(url, stream=False)

  - detector: protection
    when: removed
    topic: rate_limit
    rules:
      - words: rate-limit ratelimit rate-limiter rate-limiting ratelimiter httprate tollbooth limit-req limit-conn throttle-classes throttler-guard brute-force
        match: |
          \b[\w-]*limiter([,)]|\.(allow|limit|check|consume|hit|try-acquire))
          (\brack::attack|"throttle:|@throttle\(|^throttle[("]+[\w/ -]+",limit|\bmax-(login|failed)-attempts\b)
        unless: \b(log|logger|console|catch|except|rescue)\b|disable|{SET}false
        example: app.js -app.use("/login", loginLimiter)
        near_miss: scroll.js -const onScroll = throttle(update, 100)

  - detector: protection
    when: removed
    topic: size_limit
    rules:
      - words: max-bytes-reader max-bytes-handler limit-reader client-max-body-size max-content-length request-size-limit default-body-limit body-limit
        example: api.go -r.Body = http.MaxBytesReader(w, r.Body, most)
        near_miss: api.go -body := bufio.NewReader(r.Body)
      - match: (>=?[\w$.:>-]*\bmax-(file|upload|body|image|request|payload|zip|archive)-(size|bytes|length|pixels)|\b(max-image-pixels|limit-input-pixels))\b
        example: upload.go -if size > maxUploadSize {
        near_miss: upload.go -if size > maxFontSize {

  - detector: protection
    when: removed
    topic: browser_protection
    rules:
      - words: >
          content-security-policy strict-transport-security x-frame-options x-content-type-options frame-ancestors nosniff
          security-middleware secure-headers use-hsts use-https-redirection require-https
        match: (^|[^\w<-])helmet\(|\bsandbox="|\bcontent-disposition.*attachment|\bdisposition(:|=>)[":]attachment|\bas-attachment=true
        unless: disable|{SET}false
        example: app.js -app.use(helmet())
        near_miss: Page.jsx -<Helmet title="Orders" />
      - match: |
          \b(http-?only|cookie-secure|force-ssl|ssl-redirect|context-isolation){SET}{ON}
          (^|[^\w-])(set-)?secure{SET}true\b
          \bsame-?site{SET}[\w.:-]*(strict|lax)
          ;(http-only|secure)[;"]
        example: 'cookie.go -HttpOnly: true,'
        near_miss: 'cookie.go -Path: "/",'
      - match: (^|[,{(])"?(secure|http-?only|same-?site)"?(:|=>?)[^,]*\b(ssl|tls|https|secure|production|prod|config|settings|env)\b
        unless: smtp|mail
        example: 'app.js -secure: config.useHttps,'
        near_miss: 'mail.js -secure: config.smtp.tls,'

  - detector: protection
    when: removed
    topic: encryption
    rules:
      - match: |
          \b(bcrypt|b-crypt|argon2(id)?|scrypt|pbkdf2)\b.*[(.]
          \b(password-hash|password-verify|hash-password|make-password|set-password|compare-password|has-secure-password|hash::(make|check)|password-encoder\.(encode|matches))\b *(\(|$)
          (^encrypts:|\bencrypt(-[a-z]+)?\()
        unless: (^|[^\w.>]|=>)set-password\((""|[\w.]*target\.value|value\))
        example: users.py -digest = bcrypt.hashpw(password, salt)
        near_miss: users.py -digest = hash(name)
      - match: \b(sslmode=(require|verify)|ssl-mode{SET}(require|verify)|starttls\(|verify-peer\b|cert-required\b|require-and-verify-client-cert|certificate-pinner|(root|client)-cas:|\b(ca|cert):\[?[\w.]*read-file)
        unless: '{SET}false'
        example: mail.py -server.starttls()
        near_miss: mail.py -server.quit()
      - match: \b(secure-random|random-bytes|random-int|get-random-values|random-number-generator|os-rng|secrets\.(token|choice)|os\.urandom)\b
        also: token|secret|password|nonce|salt|key|otp|session
        example: reset.rb -token = SecureRandom.hex(32)
        near_miss: upload.rb -name = SecureRandom.hex(4)

  - detector: protection
    when: removed
    topic: secret_filter
    rules:
      - words: filter-parameters sensitive-variables sensitive-post-parameters sensitive-parameter
        match: \b(redact|mask|scrub)(-[a-z]+){0,2}-(secret|token|password|credential|sensitive|pii|header)s?\b|\bredact\(
        example: log.go -log.Print(redact(request))
        near_miss: image.go -draw(mask(picture))
      - match: json:"-"|\bjson-ignore\b|\bskip-serializing\b|\b(write-only|exclude|repr)=(true|false)|\bselect:false|"\*\*\*|"\[(redacted|filtered)\]"
        also: password|secret|token|key|hash|salt|dsn|credential
        example: 'user.go -PasswordHash string `json:"-"`'
        near_miss: 'user.go -Cached bool `json:"-"`'
      - match: |
          ^delete [\w.-]+\.(password|secret|token|api-key)
          \b(omit|except|exclude|unset|pop|without)[(:=]+[^()]*[":](password|password-hash|password-digest|secret|api-key)\b
          \bpassword(-hash)?:(false|undefined)\b
        example: users.js -delete user.password
        near_miss: users.js -delete user.draft
      - match: '"(secret|token|password)"not in\b|![\w.()-]+\.(includes|contains)\("(secret|token|password)"'
        example: dump.py -shown = [k for k in keys if "secret" not in k]
        near_miss: dump.py -shown = [k for k in keys if "draft" not in k]

  - detector: protection
    when: removed
    topic: row_security
    rules:
      - match: \b(enable|force) row level security\b|^create policy\b
        example: db/policies.sql -ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
        near_miss: db/policies.sql -ALTER TABLE orders ADD level int;

  - detector: protection
    when: removed
    topic: safe_setting
    rules:
      - match: |
          \b(eval|unsafe|insecure|dangerous|dangerously|allow-(scripts?|scripted|remote|private|symlinks|file-access|dtd|html|proto[a-z]*)|(javascript|java-script|scripting|remote|php)-enabled|node-integration)(-[a-z]+)*{SET}false\b
          (===?|!==?)"(--proto--|prototype)"|\["--proto--",
        example: viewer.js -options.isEvalSupported = false
        near_miss: viewer.js -options.isZoomSupported = false
      - match: |
          \b(allowed|permitted|whitelisted|forbidden|disallowed|blocked|dangerous|unsafe)(-[a-z]+)+\.(includes?|contains|has|exclude|index-of)\??\(
          \b(allow-?list|white-?list|deny-?list|block-?list|black-?list)\.(includes?|contains|has|index-of)\??\(
          (\bin [\w.-]*|\b(in-array|contains)\((.*,)?[\w$:.>-]*)\b(allowed|permitted|whitelisted|forbidden|disallowed)-[a-z]+
          \bis-(safe|unsafe|malicious|dangerous|trusted)(-[a-z]+)*[(?]
        also: '{TESTED}'
        unless: ^for\b|safe-integer
        example: sort.rb -raise Invalid unless ALLOWED_COLUMNS.include?(column)
        near_miss: sort.rb -hide unless NARROW_COLUMNS.include?(column)
      # A pattern that admits only letters, digits and a few marks is an allow list.
      - match: |
          (\^|\\a|fullmatch\(r?")\[(a-z|0-9|\\w)[^\]]*\][+*](\$|\\z|")
          \bctype-(alnum|alpha|xdigit)\(
        also: \b(if|elif|elsif|unless)\b
        example: sort.js -if (!/^[a-z0-9_]+$/.test(column)) return
        near_miss: sort.js -if (/^[a-z]/.test(column)) return
      - match: \b(forbid-non-whitelisted|whitelist|weights-only|disable-(eval|scripts?|html|external-entities)|safe-mode|sandbox(-[a-z]+)?){SET}true\b|\b(html|raw-html){SET}false\b|\bsecurity-level:"strict
        example: 'main.ts -new ValidationPipe({ whitelist: true })'
        near_miss: 'main.ts -new ValidationPipe({ transform: true })'

  - detector: protection
    when: removed
    topic: access_check
    in: [code, messages]
    rules:
      - match: &denial |
          "[^"]*\b(not|no|"t|insufficient|missing|lacks?)( [a-z]+){0,3} (permissions?|privileges?|authori[sz]ed|access to|rights)\b
          "[^"]*\b(you( are|"re)? not (allowed|permitted)|(access|permission) (is )?denied|does(n"t| not) belong to|must be (logged|signed) in)\b
          "only( [a-z-]+){0,2} (admin|administrator|owner|member|moderator|author|creator|user)s? (can|may|are allowed)\b
        also: '{REFUSES}'
        example: tag.rb -raise "You do not have permission to use it"
        near_miss: tag.js -showHint("You do not have permission to use it")
      - match: *denial
        under: '{REFUSES}'
        example: |
          team.py -raise ValidationError(
          -    "Only team members can be invited")
        near_miss: |
          team.py -hint = Label(
          -    "Only team members can be invited")

  # Package risk keeps these only where code is removed with the comment.
  - detector: protection
    when: removed
    topic: explained_guard
    in: [comments]
    rules:
      - words: xss csrf ssrf xxe ssti redos idor rce cve ghsa cwe owasp vulnerability vulnerabilities attacker malicious clickjacking
        match: |
          \b(sql|command|shell|code|header|html|script|template|ldap|log|csv|formula|argument)[ -]injection
          \b(path|directory)[ -]traversal|\b(timing|replay|enumeration|dos) attack|prototype pollution|\b(open redirect|privilege escalation|denial of service|brute[ -]force|account takeover|arbitrary (file|code))
          \bsecurity(:| reason| check| risk| measure| issue| fix)
        unless: \b(todo|fixme|nosec|nolint|noqa|eslint)\b
        example: |
          files.py -# An attacker could name any file.
          -name = name[-20:]
        near_miss: |
          files.py -# An attacker could name any file.
          +# Anyone could name any file.

  - detector: protection
    when: removed
    topic: xml_protection
    rules:
      - words: disallow-doctype-decl feature-secure-processing libxml-disable-entity-loader
        match: \b(defusedxml\.|resolve-entities=false|dtd-processing\.prohibit|external-(general|parameter)-entities",false)
        example: Parser.java -factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
        near_miss: Parser.java -factory.setNamespaceAware(true);
