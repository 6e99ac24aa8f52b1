# A Ray cluster on AWS for `unigraphy submit`. docs/clusters.md has the steps, and says what is tested.
cluster_name: unigraphy
max_workers: 12
idle_timeout_minutes: 5

provider:
  type: aws
  region: us-west-2
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

# The nodes reach S3 through the roles of ray_roles.yaml, so no key is ever sent.
head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0} # it only plans
    node_config:
      InstanceType: m7i.xlarge
      # The newest Ubuntu 24.04 with NVIDIA's driver, in any region. Ray's default is too old for our wheels.
      ImageId: &image resolve:ssm:/aws/service/deeplearning/ami/x86_64/base-oss-nvidia-driver-gpu-ubuntu-24.04/latest/ami-id
      BlockDeviceMappings: &disk
        - {DeviceName: /dev/sda1, Ebs: {VolumeSize: 256}}
      IamInstanceProfile: {Name: unigraphy-head}
  cpu:
    min_workers: 0
    max_workers: 10
    resources: {CPU: 16}
    node_config:
      InstanceType: m7a.4xlarge
      ImageId: *image
      BlockDeviceMappings: *disk
      IamInstanceProfile: {Name: unigraphy-worker}
  gpu:
    min_workers: 0
    max_workers: 2
    resources: {CPU: 8, GPU: 1}
    node_config:
      InstanceType: g6e.2xlarge
      ImageId: *image
      BlockDeviceMappings: *disk
      IamInstanceProfile: {Name: unigraphy-worker}

# Make the token first, with: ray get-auth-token --generate
file_mounts:
  ~/.ray/auth_token: ~/.ray/auth_token

setup_commands:
  # uv brings the Python that Ubuntu lacks, and Triton needs gcc. A new machine may still be updating itself.
  - >-
    test -d ~/ray || (sudo apt-get -o DPkg::Lock::Timeout=600 update &&
    sudo apt-get -o DPkg::Lock::Timeout=600 install -y python3-venv gcc && python3 -m venv ~/uv &&
    ~/uv/bin/pip install uv && ~/uv/bin/uv venv --seed --python 3.14 ~/ray)
  - grep -q ray/bin ~/.bashrc || echo 'export PATH=~/ray/bin:$PATH RAY_AUTH_MODE=token' >> ~/.bashrc
  - ~/ray/bin/pip install 'ray[default]==2.61.*' boto3

# The dashboard, which is also the jobs server, listens on loopback alone.
# `ray dashboard ray_cluster.yaml` reaches it through SSH. A job may take an hour to install torch.
head_start_ray_commands:
  - ray stop
  - >-
    ulimit -n 65536; RAY_AUTH_MODE=token RAY_JOB_START_TIMEOUT_SECONDS=3600 ray start --head --port=6379
    --dashboard-host=127.0.0.1 --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml

worker_start_ray_commands:
  - ray stop
  - ulimit -n 65536; RAY_AUTH_MODE=token ray start --address=$RAY_HEAD_IP:6379
