apiVersion: v1
kind: Service
metadata:
  name: {{ include "gate.name" . }}
  labels: {{- include "gate.labels" . | nindent 4 }}
spec:
  selector: {{- include "gate.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
