"""./dev cts: runs a list of cases on the Vulkan conformance suite's deqp-vk."""
