package dev.quern.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has the {@code quern-bindings} annotation processor compile a resource of OpenCL C, and generate
 * {@link TypedKernels} for it in this package.
 *
 * <pre>{@code
 * @KernelSource(value = "blur.cl", options = "-DRADIUS=3")   // generates BlurKernels
 * class Main {}
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.SOURCE)
@Target({ElementType.TYPE, ElementType.PACKAGE})
@Repeatable(KernelSource.List.class)
public @interface KernelSource {
    /**
     * The resource's name. Unless it starts with {@code /}, it is looked for in this package's
     * folder first, and then from the root.
     */
    String value();

    /** Build options. Included files are resources too, and {@code -I} starts from their root. */
    String options() default "";

    /** The class's simple name, if it is not to be the file's followed by {@code Kernels}. */
    String name() default "";

    /** Several sources on one declaration. */
    @Documented
    @Retention(RetentionPolicy.SOURCE)
    @Target({ElementType.TYPE, ElementType.PACKAGE})
    @interface List {
        /** The sources. */
        KernelSource[] value();
    }
}
