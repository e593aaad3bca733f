package dev.quern.vulkan.driver;

/** Where a shader takes a descriptor, and its {@code VK_DESCRIPTOR_TYPE}. */
public record Slot(int set, int binding, int type) {}
