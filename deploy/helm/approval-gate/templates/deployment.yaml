{{- $sqlite := eq .Values.database "sqlite" }}
{{- if not (or $sqlite (eq .Values.database "postgres")) }}
  {{- fail "database is sqlite or postgres; a postgres:// URL goes in the Secret, as APPROVAL_GATE_DATABASE" }}
{{- end }}
{{- if and $sqlite (gt (int .Values.replicas) 1) }}
  {{- fail "SQLite serves one replica: for more, set database=postgres" }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "gate.name" . }}
  labels: {{- include "gate.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: {{ ternary "Recreate" "RollingUpdate" $sqlite }}
  selector:
    matchLabels: {{- include "gate.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gate.labels" . | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # A Service named approval-gate would add APPROVAL_GATE_* variables of its own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: approval-gate
          image: {{ required "set image to the one you built from deploy/Dockerfile" .Values.image | quote }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- with .Values.existingSecret }}
          envFrom:
            - secretRef: {name: {{ quote . }}}
          {{- end }}
          env:
            - {name: APPROVAL_GATE_ADDR, value: ":8080"}
            - {name: APPROVAL_GATE_METRICS_ADDR, value: ":9090"}
            {{- with .Values.publicURL }}
            - {name: APPROVAL_GATE_PUBLIC_URL, value: {{ quote . }}}
            {{- end }}
            {{- if not $sqlite }}
            {{- /* Named one by one, so that a pod lacking either does not start and keep its state on a scratch disk. */}}
            {{- $secret := required "with database=postgres, set existingSecret" .Values.existingSecret }}
            {{- range list "APPROVAL_GATE_DATABASE" "GITHUB_APP_INTEGRATION_ID" }}
            - name: {{ . }}
              valueFrom:
                secretKeyRef: {name: {{ quote $secret }}, key: {{ . }}}
            {{- end }}
            {{- end }}
            {{- range $name, $value := .Values.env }}
            - {name: {{ quote $name }}, value: {{ quote $value }}}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: data
          {{- if $sqlite }}
          persistentVolumeClaim: {claimName: {{ include "gate.name" . }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: tmp
          emptyDir: {}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $key }}
      {{ $key }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
