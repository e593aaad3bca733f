package dev.quern.runtime;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What Java's types cannot say about the struct that a record stands for. Only the elements of a
 * buffer need it, since an argument takes its layout from the kernel.
 *
 * <pre>{@code
 * // struct { float3 position; half weights[4]; int id; }
 * record Particle(
 *         @Layout(lanes = 3) float[] position,
 *         @Layout(length = 4, half = true) float[] weights,
 *         int id) {}
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.RECORD_COMPONENT})
public @interface Layout {
    /** On a component: the length of each dimension of an array, outermost first. */
    int[] length() default {};

    /** On a component: the array's last dimension is a vector with this many lanes. */
    int lanes() default 0;

    /** On a component: its floats are stored as {@code half}. */
    boolean half() default false;

    /** On a component or a record: {@code __attribute__((packed))}. */
    boolean packed() default false;

    /** On a component or a record: {@code __attribute__((aligned(N)))}. */
    int aligned() default 0;

    /** On a component: its offset in bytes, in place of the one that follows from alignment. */
    int offset() default -1;

    /** On a record: its size in bytes, in place of the one that follows from alignment. */
    int size() default -1;

    /**
     * On a record: it is a union. Its components are objects; those that are not null are written,
     * and all are read.
     */
    boolean union() default false;
}
