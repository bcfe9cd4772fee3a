# The image that you built from deploy/Dockerfile and pushed, with its tag.
image: ""
imagePullSecrets: []

# Where GitHub and browsers reach the server, such as https://gate.example.com.
publicURL: ""

# A Secret whose keys become environment variables: GITHUB_APP_INTEGRATION_ID,
# GITHUB_APP_PRIVATE_KEY, GITHUB_APP_WEBHOOK_SECRET and any others. With SQLite
# it may be left out, and the log then has a link that creates the App.
existingSecret: ""

# Settings that are not secret, such as GITHUB_WEB_URL.
env: {}

# sqlite: one replica on a volume.
# postgres: any number; the Secret also holds APPROVAL_GATE_DATABASE.
database: sqlite
replicas: 1

# The volume for SQLite. It outlives the release, because it holds the ledger.
persistence:
  size: 5Gi
  storageClass: ""

# An Ingress for publicURL's host.
ingress:
  enabled: false
  className: ""
  annotations: {}
  tlsSecret: ""

resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 1Gi}

podAnnotations:
  prometheus.io/scrape: "true"
  prometheus.io/port: "9090"
nodeSelector: {}
tolerations: []
affinity: {}
