{{- if .Values.ingress.enabled -}}
{{- $host := required "an Ingress needs publicURL, such as https://gate.example.com" (urlParse .Values.publicURL).hostname -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "gate.name" . }}
  labels: {{- include "gate.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "gate.name" . }}
                port: {name: http}
{{- end }}
