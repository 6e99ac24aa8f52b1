"""A node provider for Ray's real autoscaler, whose machines are Ray nodes on this one."""

import os
import uuid
from pathlib import Path

from ray._private.node import Node
from ray._private.parameter import RayParams
from ray.autoscaler.node_provider import NodeProvider
from ray.autoscaler.tags import TAG_RAY_NODE_KIND, TAG_RAY_NODE_STATUS, TAG_RAY_USER_NODE_TYPE

HEAD = "head"


class Provider(NodeProvider):
    """It runs in the autoscaler's process, and lists the nodes that it starts in the file `started`."""

    def __init__(self, provider_config, cluster_name):
        super().__init__(provider_config, cluster_name)
        self.tags = {
            HEAD: {
                TAG_RAY_NODE_KIND: "head",
                TAG_RAY_USER_NODE_TYPE: "head",
                TAG_RAY_NODE_STATUS: "up-to-date",
            }
        }
        self.nodes = {}

    def create_node_with_resources_and_labels(self, node_config, tags, count, resources, labels):
        kind = tags[TAG_RAY_USER_NODE_TYPE]
        for _ in range(count):
            name = uuid.uuid4().hex
            self.tags[name] = tags | {
                TAG_RAY_NODE_STATUS: "up-to-date"
            }  # a machine is listed before Ray runs
            variables = {"RAY_CLOUD_INSTANCE_ID": name, "RAY_NODE_TYPE_NAME": kind}
            if resources.get("GPU"):  # Triton's interpreter stands in for the card
                variables["TRITON_INTERPRET"] = "1"
            parameters = RayParams(
                gcs_address=self.provider_config["gcs_address"],
                num_cpus=resources["CPU"],
                num_gpus=resources.get("GPU", 0),
                object_store_memory=100 << 20,
                min_worker_port=0,
                max_worker_port=0,
                dashboard_agent_listen_port=0,
                runtime_env_dir_name=name,  # nodes that shared one would delete each other's copy of the code
                env_vars=variables,
            )
            self.nodes[name] = Node(parameters, head=False, shutdown_at_exit=False, spawn_reaper=True)
            with Path(os.environ["HOME"], "started").open("a") as started:
                print(kind, file=started)

    def terminate_node(self, node_id):
        del self.tags[node_id]
        self.nodes.pop(node_id).kill_all_processes(check_alive=False)

    def non_terminated_nodes(self, tag_filters):
        return [name for name, tags in [*self.tags.items()] if tags.items() >= tag_filters.items()]

    def node_tags(self, node_id):
        return self.tags[node_id]

    def set_node_tags(self, node_id, tags):
        self.tags[node_id] |= tags

    def is_running(self, node_id):
        return node_id in self.tags

    def is_terminated(self, node_id):
        return node_id not in self.tags

    def internal_ip(self, node_id):
        return "127.0.0.1"

    external_ip = internal_ip
