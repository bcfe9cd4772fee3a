apiVersion: v2
name: approval-gate
description: A GitHub App that passes harmless pull requests, and asks a code owner about the rest.
type: application
version: 0.1.0
