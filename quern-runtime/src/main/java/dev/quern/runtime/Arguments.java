package dev.quern.runtime;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageShape;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.HostStorage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Checks one launch's arguments, and keeps their memory from being freed until it is closed. */
final class Arguments implements AutoCloseable {
    private record PipeEnd(Pipe pipe, Access access) {}

    private final Program program;
    private final Device device;
    private final KernelInfo kernel;
    private final List<Resource> held = new ArrayList<>();
    private final List<PipeEnd> pipes = new ArrayList<>();
    private int pipesTaken;
    private List<HostStorage> toStage = List.of();
    private List<MemorySegment> closable = List.of();
    private List<Resource> included = List.of();

    Arguments(Program program, KernelInfo kernel) {
        this.program = program;
        this.device = program.device();
        this.kernel = kernel;
    }

    /** Puts named values in the order of the parameters. */
    static @Nullable Object[] inOrder(
            KernelInfo kernel, Map<String, ? extends @Nullable Object> named) {
        var unknown = new TreeSet<>(named.keySet());
        for (Parameter parameter : kernel.parameters()) unknown.remove(parameter.name());
        if (!unknown.isEmpty()) {
            throw new ArgumentException(
                    signature(kernel) + " has no parameter '" + unknown.getFirst() + "'");
        }
        @Nullable Object[] values = new Object[kernel.parameters().size()];
        for (int i = 0; i < values.length; i++) {
            String name = kernel.parameters().get(i).name();
            if (!named.containsKey(name)) {
                throw new ArgumentException(signature(kernel) + " has no value for '" + name + "'");
            }
            values[i] = named.get(name);
        }
        return values;
    }

    private static String signature(KernelInfo kernel) {
        var parameters = new ArrayList<String>();
        for (Parameter parameter : kernel.parameters()) {
            parameters.add(parameter.typeName() + " " + parameter.name());
        }
        return "kernel " + kernel.name() + "(" + String.join(", ", parameters) + ")";
    }

    List<Argument> bind(@Nullable Object[] values) {
        List<Parameter> parameters = kernel.parameters();
        if (values.length != parameters.size()) {
            String takes = parameters.size() == 1 ? "1 argument" : parameters.size() + " arguments";
            throw new ArgumentException(
                    signature(kernel) + " takes " + takes + ", not " + values.length);
        }
        var arguments = new ArrayList<Argument>(values.length);
        for (int i = 0; i < values.length; i++) arguments.add(bind(parameters.get(i), values[i]));
        return arguments;
    }

    private Argument bind(Parameter parameter, @Nullable Object value) {
        if (parameter.kind() instanceof Parameter.ByValue byValue) {
            byte[] bytes = ValueBytes.encode(byValue.layout(), value);
            if (bytes != null) return new Argument.Bytes(bytes);
            throw mismatch(parameter, ValueBytes.expectation(byValue.layout()), value);
        }
        if (parameter.kind() instanceof Parameter.Pointer pointer) {
            if (pointer.space() != AddressSpace.LOCAL) return bindBuffer(parameter, value);
            if (value instanceof Local local) return new Argument.LocalMemory(local.size());
            throw mismatch(parameter, "Local.bytes(n)", value);
        }
        if (parameter.kind() instanceof Parameter.Image image) {
            return bindImage(parameter, image.shape(), value);
        }
        if (parameter.kind() instanceof Parameter.Pipe end) return bindPipe(parameter, end, value);
        if (value instanceof Sampler sampler) return new Argument.Sampler(sampler.state().bits());
        throw mismatch(parameter, "a Sampler", value);
    }

    private Argument bindImage(Parameter parameter, ImageShape shape, @Nullable Object value) {
        if (!(value instanceof Image image) || image.descriptor().shape() != shape) {
            throw mismatch(parameter, "an Image of shape " + shape, value);
        }
        hold(parameter, image);
        return new Argument.Image(image.descriptor(), memoryOf(parameter, image.texels()));
    }

    private Argument bindBuffer(Parameter parameter, @Nullable Object value) {
        if (value == null) return new Argument.Null();
        if (!(value instanceof Buffer buffer)) throw mismatch(parameter, "a Buffer or null", value);
        return memoryOf(parameter, buffer);
    }

    private Argument.Memory memoryOf(Parameter parameter, Buffer buffer) {
        hold(parameter, buffer);
        if (buffer.isWrapped()) share(parameter, buffer);
        return new Argument.Memory(buffer.storage());
    }

    private void share(Parameter parameter, Buffer buffer) {
        var storage = (HostStorage) buffer.storage();
        MemorySegment segment = storage.segment();
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException(
                    subject(parameter) + ": the arena of the buffer's segment is closed");
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalStateException(
                    subject(parameter) + ": the buffer's segment is confined to another thread");
        }
        if (!segment.isNative() || !device.backend().usesHostMemory()) {
            toStage = with(toStage, storage);
        } else if (buffer.isInSharedArena() && device.backend().usesAddresses()) {
            if (closable.stream().noneMatch(other -> other.scope().equals(segment.scope())))
                closable = with(closable, segment);
        }
    }

    /** Most launches leave these lists empty, and so need not make them. */
    private static <T> List<T> with(List<T> list, T element) {
        List<T> longer = list.isEmpty() ? new ArrayList<>() : list;
        longer.add(element);
        return longer;
    }

    private Argument bindPipe(Parameter parameter, Parameter.Pipe end, @Nullable Object value) {
        if (!(value instanceof Pipe pipe)) throw mismatch(parameter, "a Pipe", value);
        long size = end.packet().size();
        if (!(end.packet() instanceof DataLayout.Opaque) && size != pipe.packetSize()) {
            throw mismatch(parameter, "a Pipe with packets of " + size + " bytes", value);
        }
        for (PipeEnd other : pipes) {
            if (other.pipe() != pipe || other.access() == end.access()) continue;
            throw new ArgumentException(
                    subject(parameter) + ": one launch cannot both read and write a pipe");
        }
        hold(parameter, pipe);
        pipes.add(new PipeEnd(pipe, end.access()));
        return new Argument.Memory(pipe.storage());
    }

    /** One segment from each arena that must be held open while the kernel runs. */
    List<MemorySegment> closableSegments() {
        return closable;
    }

    /** The wrapped segments that the device cannot use in place. */
    List<HostStorage> toStage() {
        return toStage;
    }

    /** Adds memory that stands in for an argument to {@link #claims}. */
    void include(Resource standIn) {
        included = with(included, standIn);
    }

    /** What a compilation for this launch may use. */
    List<Claim> claims() {
        var claims = new ArrayList<Claim>();
        program.addClaimTo(claims);
        for (Resource resource : held) resource.addClaimTo(claims);
        for (Resource resource : included) resource.addClaimTo(claims);
        return claims;
    }

    /** Waits until no other launch uses the pipes among the arguments. */
    void takePipes() throws InterruptedException {
        if (pipes.size() > 1) pipes.sort(Comparator.comparingLong(end -> end.pipe().serial()));
        for (; pipesTaken < pipes.size(); pipesTaken++) pipes.get(pipesTaken).pipe().beginLaunch();
    }

    private void hold(Parameter parameter, Resource resource) {
        if (resource.device() != device) {
            throw new ArgumentException(subject(parameter) + " is given another device's memory");
        }
        try {
            resource.enter();
            held.add(resource);
        } catch (IllegalStateException e) {
            throw new IllegalStateException(subject(parameter) + ": " + e.getMessage(), e);
        }
    }

    private ArgumentException mismatch(Parameter parameter, String wanted, @Nullable Object value) {
        return new ArgumentException(
                subject(parameter) + " takes " + wanted + ", not " + describe(value));
    }

    private String subject(Parameter parameter) {
        return "kernel '%s': parameter '%s' (%s)"
                .formatted(kernel.name(), parameter.name(), parameter.typeName());
    }

    private static String describe(@Nullable Object value) {
        if (value == null) return "null";
        if (value instanceof MemorySegment segment) return segment.byteSize() + " bytes";
        if (value instanceof Image image) return "a " + image.descriptor();
        if (value instanceof Pipe pipe) return "a " + pipe;
        Class<?> element = value.getClass().componentType();
        if (element != null) return element.getSimpleName() + "[" + Array.getLength(value) + "]";
        String type = value.getClass().getSimpleName();
        return value instanceof Number ? "the " + type + " " + value : "a value of type " + type;
    }

    @Override
    public void close() {
        try {
            for (int i = 0; i < pipesTaken; i++) pipes.get(i).pipe().endLaunch();
        } finally {
            for (Resource resource : held) resource.leave();
        }
    }
}
