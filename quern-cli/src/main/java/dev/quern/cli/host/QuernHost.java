package dev.quern.cli.host;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.Addressing;
import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.Parameter;
import dev.quern.abi.SamplerState;
import dev.quern.cli.data.Names;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.DeviceInfo;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Local;
import dev.quern.runtime.Range;
import dev.quern.runtime.Resource;
import dev.quern.runtime.Sampler;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A Quern device as a host. Threads may share it. Closing it closes the device. */
public final class QuernHost implements Host {
    private final Device device;
    private final UnaryOperator<Kernel> settings;

    /** {@code settings} gives each kernel its timeout and the like. */
    public QuernHost(Device device, UnaryOperator<Kernel> settings) {
        this.device = device;
        this.settings = settings;
    }

    @Override
    public Traits traits() {
        DeviceInfo info = device.info();
        return new Traits(
                info.name(),
                info.extensions(),
                info.limits().maxWorkGroupSize(),
                info.features().hasImages());
    }

    @Override
    public Program build(Source source, List<String> options) {
        // A relative -I directory is looked for in the working directory, then beside the source.
        Path folder = Path.of(source.name()).toAbsolutePath().resolveSibling("");
        IncludeResolver includes = IncludeResolver.files().or(IncludeResolver.files(folder));
        return new Built(
                attempt(() ->
                        device.build(List.of(source), BuildOptions.parse(options), includes)));
    }

    @Override
    public void close() {
        device.close();
    }

    /** Lets the user's faults out as a host's. Any other exception is a bug in Quern. */
    private static <T> T attempt(Supplier<T> action) {
        try {
            return action.get();
        } catch (BuildException | ArgumentException | LaunchException | DeviceException e) {
            throw new HostException(String.valueOf(e.getMessage()));
        }
    }

    private static ImageDescriptor describe(Argument.Image image) {
        ChannelOrder order = known(ChannelOrder.values(), image.order(), "channel order");
        ChannelType type = known(ChannelType.values(), image.channelType(), "channel type");
        try {
            return new ImageDescriptor(
                    image.shape(),
                    new ImageFormat(order, type),
                    image.width(),
                    image.height(),
                    image.depth(),
                    image.layers(),
                    1);
        } catch (IllegalArgumentException e) {
            throw new HostException(String.valueOf(e.getMessage()));
        }
    }

    private static Sampler sampler(Argument.Sampler sampler) {
        Addressing addressing = known(Addressing.values(), sampler.addressing(), "addressing mode");
        Filter filter = sampler.linear() ? Filter.LINEAR : Filter.NEAREST;
        return new Sampler(new SamplerState(sampler.normalized(), addressing, filter));
    }

    private static <E extends Enum<E>> E known(E[] constants, String name, String what) {
        E constant = Names.find(constants, name);
        if (constant != null) return constant;
        throw new HostException(
                "the " + what + " " + name + " is not one of " + List.of(constants));
    }

    private final class Built implements Program {
        private final dev.quern.runtime.Program program;

        Built(dev.quern.runtime.Program program) {
            this.program = program;
        }

        @Override
        public Launch prepare(String kernel, Grid grid, List<Argument> arguments) {
            return attempt(
                    () -> new Prepared(settings.apply(program.kernel(kernel)), grid, arguments));
        }

        @Override
        public void close() {
            program.close();
        }
    }

    private final class Prepared implements Launch {
        private final Kernel kernel;
        private final Range range;
        private final List<@Nullable Object> values = new ArrayList<>();

        Prepared(Kernel kernel, Grid grid, List<Argument> arguments) {
            this.kernel = kernel;
            range = grid.toRange();
            for (Argument argument : arguments) values.add(place(argument, values.size()));
        }

        private @Nullable Object place(Argument argument, int index) {
            return switch (argument) {
                case Argument.Value(MemorySegment bytes) -> bytes;
                case Argument.Buffer(MemorySegment bytes) -> device.buffer(bytes.asReadOnly());
                case Argument.Same(int earlier) -> values.get(earlier);
                case Argument.Unbacked(long size) -> isLocal(index) ? Local.bytes(size) : null;
                case Argument.Image image ->
                        device.image(describe(image), image.bytes().asReadOnly());
                case Argument.Sampler sampler -> sampler(sampler);
            };
        }

        private boolean isLocal(int index) {
            return index < kernel.parameters().size()
                    && kernel.parameters().get(index).kind() instanceof Parameter.Pointer pointer
                    && pointer.space() == AddressSpace.LOCAL;
        }

        @Override
        public void run() {
            attempt(() -> {
                kernel.run(range, values.toArray());
                return kernel;
            });
        }

        @Override
        public MemorySegment read(int argument) {
            if (values.get(argument) instanceof Buffer buffer) {
                return MemorySegment.ofArray(buffer.toByteArray());
            }
            if (values.get(argument) instanceof Image image) {
                return MemorySegment.ofArray(image.toByteArray());
            }
            throw new IllegalArgumentException("argument " + argument + " holds no data");
        }

        @Override
        public void close() {
            for (Object value : values) {
                if (value instanceof Resource resource) resource.close();
            }
        }
    }
}
