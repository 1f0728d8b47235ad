# Tells kustomize where a Fleet names its images.
images:
  - kind: Fleet
    path: spec/template/spec/template/spec/containers[]/image
