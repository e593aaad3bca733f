/** The vulkan device. It has no API of its own: {@code Device.open("vulkan")} finds it. */
module dev.quern.vulkan {
    requires transitive dev.quern.runtime;
    requires org.lwjgl.vma;
    requires org.lwjgl.vulkan;

    provides dev.quern.runtime.spi.VulkanService with
            dev.quern.vulkan.VulkanProvider;
}
