package dev.quern.runtime;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageShape;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.runtime.core.ArgumentCheck;
import dev.quern.runtime.core.KernelArgument;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.spi.Argument;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Turns one launch's Java values into the core's arguments, and keeps them from being closed. */
final class Arguments implements AutoCloseable {

    private final Device device;
    private final KernelInfo kernel;
    private final List<Resource> held = new ArrayList<>();

    Arguments(Device device, KernelInfo kernel) {
        this.device = device;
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

    List<KernelArgument> bind(@Nullable Object[] values) {
        List<Parameter> parameters = kernel.parameters();
        if (values.length != parameters.size()) {
            String takes = parameters.size() == 1 ? "1 argument" : parameters.size() + " arguments";
            throw new ArgumentException(
                    signature(kernel) + " takes " + takes + ", not " + values.length);
        }
        var arguments = new ArrayList<KernelArgument>(values.length);
        for (int i = 0; i < values.length; i++) arguments.add(bind(parameters.get(i), values[i]));
        Image.trace(parameters, values);
        return arguments;
    }

    private KernelArgument bind(Parameter parameter, @Nullable Object value) {
        if (parameter.kind() instanceof Parameter.ByValue byValue) {
            byte[] bytes =
                    value instanceof Record record
                            ? encode(parameter, byValue.layout(), record)
                            : ValueBytes.encode(byValue.layout(), value);
            if (bytes != null) return new KernelArgument.Plain(new Argument.Bytes(bytes));
            throw mismatch(parameter, ValueBytes.expectation(byValue.layout()), value);
        }
        if (parameter.kind() instanceof Parameter.Pointer pointer) {
            if (pointer.space() != AddressSpace.LOCAL)
                return bindBuffer(parameter, pointer.element(), value);
            if (value instanceof Local local)
                return new KernelArgument.Plain(new Argument.LocalMemory(local.size()));
            throw mismatch(parameter, "Local.bytes(n)", value);
        }
        if (parameter.kind() instanceof Parameter.Image image) {
            return bindImage(parameter, image.shape(), value);
        }
        if (parameter.kind() instanceof Parameter.Pipe end) return bindPipe(parameter, end, value);
        if (value instanceof Sampler sampler)
            return new KernelArgument.Plain(new Argument.Sampler(sampler.state().bits()));
        throw mismatch(parameter, "a Sampler", value);
    }

    private byte @Nullable [] encode(Parameter parameter, DataLayout layout, Record value) {
        if (layout instanceof DataLayout.Numeric numeric && numeric.lanes() == 1) return null;
        try {
            Codec codec = Elements.of(value.getClass()).codec(layout);
            var bytes = new byte[codec.size()];
            codec.write(bytes, 0, value);
            return bytes;
        } catch (ArgumentException e) {
            throw new ArgumentException(subject(parameter) + ": " + e.getMessage());
        }
    }

    private KernelArgument bindImage(
            Parameter parameter, ImageShape shape, @Nullable Object value) {
        if (!(value instanceof Image image) || image.descriptor().shape() != shape) {
            throw mismatch(parameter, "an Image of shape " + shape, value);
        }
        hold(parameter, image);
        return new KernelArgument.Image(image.descriptor(), memoryOf(parameter, image.texels()));
    }

    private KernelArgument bindBuffer(
            Parameter parameter, DataLayout pointee, @Nullable Object value) {
        if (value == null) return new KernelArgument.Plain(new Argument.Null());
        if (!(value instanceof Buffer buffer)) throw mismatch(parameter, "a Buffer or null", value);
        Elements elements = buffer.elements();
        try {
            if (elements != null) elements.requireFits(pointee);
        } catch (ArgumentException e) {
            throw new ArgumentException(
                    "%s: %s. To pass its bytes as they are, use buffer.as(Byte.class)"
                            .formatted(subject(parameter), e.getMessage()));
        }
        return memoryOf(parameter, buffer);
    }

    private MemoryView memoryOf(Parameter parameter, Buffer buffer) {
        hold(parameter, buffer);
        return buffer.view();
    }

    private KernelArgument bindPipe(
            Parameter parameter, Parameter.Pipe end, @Nullable Object value) {
        if (!(value instanceof Pipe pipe)) throw mismatch(parameter, "a Pipe", value);
        if (!ArgumentCheck.fits(end, pipe.packetSize())) {
            throw mismatch(
                    parameter, "a Pipe with packets of " + end.packet().size() + " bytes", value);
        }
        hold(parameter, pipe);
        return pipe.core();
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
        return ArgumentCheck.subject(kernel, parameter);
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
        for (Resource resource : held) resource.leave();
    }
}
