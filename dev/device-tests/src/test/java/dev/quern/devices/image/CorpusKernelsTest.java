package dev.quern.devices.image;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.Addressing;
import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.Parameter;
import dev.quern.abi.ScalarType;
import dev.quern.devices.OnEveryDevice;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Local;
import dev.quern.runtime.Range;
import dev.quern.runtime.Sampler;
import dev.quern.runtime.internal.Internals;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Corpus;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The kernels of real image-processing programs compile. */
class CorpusKernelsTest {
    @OnEveryDevice
    void kernelsCompile(String name) throws IOException {
        for (Corpus.Entry program :
                Corpus.sample(Corpus.programs(Corpus.DARKTABLE, Corpus.SILX), 6))
            compile(name, program);
    }

    private static void compile(String name, Corpus.Entry program) throws IOException {
        var sources = new ArrayList<Source>();
        for (Path file : program.files()) sources.add(Source.read(file));
        BuildOptions options = BuildOptions.parse(program.options());
        try (Device device = Device.open(name)) {
            List<Kernel> kernels =
                    device.build(sources, options, IncludeResolver.files()).kernels();
            for (Kernel kernel : Corpus.sample(kernels, 2)) {
                Object[] arguments =
                        IntStream.range(0, kernel.parameters().size())
                                .mapToObj(i -> argument(kernel, i))
                                .toArray();
                assertDoesNotThrow(() -> kernel.prepare(range(kernel), arguments), kernel.name());
            }
        }
    }

    private static Range range(Kernel kernel) {
        long[] required = kernel.info().requiredGroupSize().stream().mapToLong(n -> n).toArray();
        return required.length == 0 ? Range.of(256, 64) : Range.of(required).withLocal(required);
    }

    private static Object argument(Kernel kernel, int index) {
        Device device = kernel.program().device();
        return switch (kernel.parameters().get(index).kind()) {
            case Parameter.ByValue value ->
                    MemorySegment.ofArray(new byte[(int) value.layout().size()]);
            case Parameter.Pointer pointer ->
                    pointer.space() == AddressSpace.LOCAL
                            ? Local.bytes(1024)
                            : device.allocate(1024);
            case Parameter.Image image -> {
                boolean floats = Internals.imageUses(kernel).isUsedAs(index, ScalarType.FLOAT);
                var format =
                        new ImageFormat(
                                ChannelOrder.RGBA,
                                floats ? ChannelType.FLOAT : ChannelType.UNSIGNED_INT16);
                int[] sizes = IntStream.generate(() -> 8).limit(image.shape().axes()).toArray();
                yield device.image(ImageDescriptor.of(image.shape(), format, sizes));
            }
            default -> Sampler.linear(Addressing.CLAMP);
        };
    }
}
