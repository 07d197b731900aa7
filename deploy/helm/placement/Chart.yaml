apiVersion: v2
name: placement
description: Decides which SchedulingClass each pod of a multi-tenant cluster gets.
type: application
# make dist replaces both with the version that it builds.
version: 0.0.0-dev
appVersion: dev
# Match conditions and admission policies are stable from here on.
kubeVersion: ">=1.30.0-0"
annotations:
  artifacthub.io/license: Apache-2.0
