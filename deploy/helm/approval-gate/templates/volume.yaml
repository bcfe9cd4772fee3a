{{- if eq .Values.database "sqlite" -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "gate.name" . }}
  labels: {{- include "gate.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.persistence.size }}
{{- end }}
