package dev.quern.runtime.internal;

import dev.quern.analysis.Footprint;
import dev.quern.front.link.ObjectFile;
import dev.quern.intel.resource.ImageUses;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.spi.Backend;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Calls for Quern's own tools, which the supported API must not show. */
public final class Internals {
    private Internals() {}

    /** Makes a program of IR. The module is left as it is. */
    public static Program load(Device device, Module module, BuildOptions options) {
        Source text = Source.of("<module>", new ObjectFile("<module>", module).text());
        return device.build(List.of(text), options, IncludeResolver.none());
    }

    /** What a kernel does with each of its images and samplers. */
    public static ImageUses imageUses(Kernel kernel) {
        return (ImageUses) call(kernel, "imageUses");
    }

    /** Where a kernel's work-items read and write the arguments. It is worked out at each call. */
    public static Footprint footprint(Kernel kernel) {
        return (Footprint) call(kernel, "footprint");
    }

    /** A kernel whose reads out of bounds give zero, as under the driver, and go unreported. */
    public static Kernel toleratingBadReads(Kernel kernel) {
        return (Kernel) call(kernel, "toleratingBadReads");
    }

    /** What lies under a device, for tools that work with one kind. */
    public static Backend backend(Device device) {
        return (Backend) call(device, "backend");
    }

    /** What a bug report should say of a device, beyond its {@link Device#info}. */
    public static Map<?, ?> details(Device device) {
        return (Map<?, ?>) call(device, "details");
    }

    /**
     * Java has no access between public and package-private, but a module may reflect on itself.
     */
    private static Object call(Object target, String name) {
        try {
            Method method = target.getClass().getDeclaredMethod(name);
            method.setAccessible(true);
            return Objects.requireNonNull(method.invoke(target));
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof RuntimeException failure) throw failure;
            if (e.getCause() instanceof Error failure) throw failure;
            throw new IllegalStateException(e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(target.getClass() + " has no " + name, e);
        }
    }
}
