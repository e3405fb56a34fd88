# A cluster on Kubernetes. Push the image to your registry, install the KubeRay operator (1.6 or
# later), put the AWS_ variables into s3.env, and then:
#
#   kubectl create secret generic store-keys --from-env-file s3.env
#   kubectl apply --filename kuberay.yaml
#   kubectl port-forward service/perfectplay-head-svc 8265 &
#   export RAY_ADDRESS=http://127.0.0.1:8265
#   export RAY_AUTH_TOKEN=$(kubectl get secret perfectplay --output jsonpath='{.data.auth_token}' | base64 -d)
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: perfectplay}
spec:
  rayVersion: "2.61.0"
  authOptions: {mode: token}
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {num-cpus: "0"}
    template:
      spec:
        containers:
          - name: head
            image: YOUR_REGISTRY/perfectplay
            envFrom: [{secretRef: {name: store-keys}}]
            resources: {limits: {cpu: 4, memory: 8Gi}}
  workerGroupSpecs:
    - groupName: workers
      minReplicas: 0
      maxReplicas: 100
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: worker
              image: YOUR_REGISTRY/perfectplay
              resources: {limits: {cpu: 16, memory: 32Gi}}
