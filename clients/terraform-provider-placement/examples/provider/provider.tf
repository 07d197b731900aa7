terraform {
  required_providers {
    placement = { source = "cozystack/placement" }
  }
}

variable "placement_server" {
  description = "placementd's host:port"
  type        = string
}

# The credentials are those of the kubeconfig's current context.
provider "placement" {
  server = var.placement_server
}
