# A fleet of Kerf nodes on Agones. docs/kubernetes.md tells how to make the secret `kerf`, which is not here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: default # one of Agones's gameservers.namespaces
resources:
  - autoscaler.yaml
  - fleet.yaml
  - recordings.yaml
  - service.yaml
  - valkey.yaml
images:
  - name: kerf
    newName: registry.example.com/kerf # where you have pushed it
    newTag: 0.1.0
configurations:
  - fleet_images.yaml
