package dev.quern.testing;

import org.junit.jupiter.api.Tag;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Google's Vulkan driver for the CPU. Like a small phone, it has only types of 32 bits. */
public final class SwiftShader {
    /** Marks a test that runs once more, with SwiftShader in place of {@link Lavapipe}. */
    @Target({ElementType.TYPE, ElementType.METHOD})
    @Retention(RetentionPolicy.RUNTIME)
    @Tag("swiftshader")
    public @interface Tested {}

    private SwiftShader() {}
}
