package dev.quern.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A built program, with a method for each kernel. Subclasses are generated from a {@link
 * KernelSource}. Threads may share an instance.
 *
 * <p>The source is read when an instance is made, so an edit to a kernel's body needs no new class.
 * After an edit to its parameters, an old class refuses to start.
 *
 * @param <S> the generated class
 */
public abstract class TypedKernels<S extends TypedKernels<S>> implements AutoCloseable {
    /** Where a source and its includes come from. */
    @FunctionalInterface
    public interface ResourceOpener {
        /** The resource of this name from the root, or null if there is none. */
        @Nullable InputStream open(String name) throws IOException;
    }

    private final Program program;
    private final Kernel[] kernels;

    /**
     * Builds a resource.
     *
     * @param signatures the {@link #signature} of each kernel that the class has methods for
     * @throws BuildException if the resource is missing, has errors, or has other signatures
     */
    protected TypedKernels(
            Device device,
            ResourceOpener resources,
            String resource,
            String options,
            String... signatures) {
        IncludeResolver includes = includes(resources);
        program = device.build(List.of(read(includes, resource)), options, includes);
        var built = new HashMap<String, Kernel>();
        for (Kernel kernel : program.kernels()) built.put(signature(kernel.info()), kernel);
        kernels = new Kernel[signatures.length];
        for (int i = 0; i < kernels.length; i++) {
            Kernel kernel = built.get(signatures[i]);
            if (kernel == null) {
                program.close();
                throw outdated(resource, signatures[i]);
            }
            kernels[i] = kernel;
        }
    }

    /** Shares another's program, with a change to each kernel. */
    protected TypedKernels(TypedKernels<S> original, UnaryOperator<Kernel> change) {
        program = original.program;
        kernels = new Kernel[original.kernels.length];
        for (int i = 0; i < kernels.length; i++) kernels[i] = change.apply(original.kernels[i]);
    }

    private Source read(IncludeResolver includes, String resource) {
        try {
            Source source = includes.find(resource);
            if (source != null) return source;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the resource '" + resource + "'", e);
        }
        throw new BuildException(
                "%s needs the resource '%s', which is not on its class path or in its module"
                        .formatted(getClass().getName(), resource));
    }

    private BuildException outdated(String resource, String signature) {
        return new BuildException(
                ("%s is out of date: kernel '%s' of '%s' is gone, or has other parameters than when"
                                + " the class was generated. Compile the Java sources afresh, as with"
                                + " 'mvn clean compile'. If nothing was edited, the parameters depend"
                                + " on this device or on the added options")
                        .formatted(
                                getClass().getName(),
                                signature.substring(0, signature.lastIndexOf(':')),
                                resource));
    }

    /**
     * Reads includes from resources. The processor and the generated classes share this, so they
     * find the same files.
     */
    public static IncludeResolver includes(ResourceOpener resources) {
        return path -> {
            // A jar does not understand "..".
            var parts = new ArrayDeque<String>();
            for (String part : path.split("[/\\\\]", -1)) {
                if (part.equals("..")) {
                    if (parts.pollLast() == null) return null;
                } else if (!part.isEmpty() && !part.equals(".")) {
                    parts.add(part);
                }
            }
            String name = String.join("/", parts);
            try (InputStream in = resources.open(name)) {
                return in == null ? null : Source.of(name, new String(in.readAllBytes(), UTF_8));
            }
        };
    }

    /** A kernel's name, and a hash of the names, kinds and layouts of its parameters. */
    public static String signature(KernelInfo kernel) {
        var structs = new IdentityHashMap<DataLayout, Long>();
        long hash = 0;
        for (Parameter parameter : kernel.parameters()) {
            hash = mix(hash, parameter.name());
            if (parameter.kind() instanceof Parameter.ByValue value) {
                hash = mix(hash, hash(value.layout(), structs));
            } else if (parameter.kind() instanceof Parameter.Pointer pointer) {
                hash = mix(mix(hash, pointer.space().name()), hash(pointer.element(), structs));
            } else if (parameter.kind() instanceof Parameter.Pipe pipe) {
                hash = mix(mix(hash, pipe.access().name()), hash(pipe.packet(), structs));
            } else if (parameter.kind() instanceof Parameter.Image image) {
                hash = mix(mix(hash, image.access().name()), image.shape().name());
            }
        }
        return kernel.name().concat(":").concat(Long.toHexString(hash));
    }

    private static long hash(DataLayout layout, IdentityHashMap<DataLayout, Long> structs) {
        long hash = mix(0, layout.size());
        if (layout instanceof DataLayout.Numeric numeric)
            return mix(mix(hash, numeric.scalar().name()), numeric.lanes());
        if (layout instanceof DataLayout.Array array)
            return mix(hash, hash(array.element(), structs));
        if (!(layout instanceof DataLayout.Struct struct)) return hash;
        Long known = structs.get(struct);
        if (known != null) return known;
        for (DataLayout.Field field : struct.fields())
            hash = mix(mix(mix(hash, field.name()), field.offset()), hash(field.layout(), structs));
        structs.put(struct, hash);
        return hash;
    }

    private static long mix(long hash, String text) {
        long mixed = mix(hash, text.length());
        for (int i = 0; i < text.length(); i++) mixed = mix(mixed, text.charAt(i));
        return mixed;
    }

    private static long mix(long hash, long value) {
        return (Long.rotateLeft(hash, 29) ^ value) * 0x9E3779B97F4A7C15L + 1;
    }

    /** The kernel for one of the constructor's signatures. */
    protected final Kernel kernel(int index) {
        return kernels[index];
    }

    /** An instance made by the copying constructor. */
    protected abstract S with(UnaryOperator<Kernel> change);

    /** The program, which has the untyped kernels and the warnings of the build. */
    public final Program program() {
        return program;
    }

    /** The same program, with each kernel as {@link Kernel#withTimeout} gives it. */
    public final S withTimeout(Duration timeout) {
        return with(kernel -> kernel.withTimeout(timeout));
    }

    /** The same program, with each kernel as {@link Kernel#withoutBoundsChecks} gives it. */
    public final S withoutBoundsChecks() {
        return with(Kernel::withoutBoundsChecks);
    }

    /** The same program, with each kernel as {@link Kernel#withBugChecks} gives it. */
    public final S withBugChecks() {
        return with(Kernel::withBugChecks);
    }

    /** The same program, with each kernel as {@link Kernel#on} gives it. */
    public final S on(Cores cores) {
        return with(kernel -> kernel.on(cores));
    }

    /** Closes the program, for all instances that share it. */
    @Override
    public final void close() {
        program.close();
    }
}
