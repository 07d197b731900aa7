tofu import placement_scheduling_class.gpu gpu
