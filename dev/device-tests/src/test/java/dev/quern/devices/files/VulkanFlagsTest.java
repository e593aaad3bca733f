package dev.quern.devices.files;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.quern.abi.Addressing;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.QuernHost;
import dev.quern.compiler.Compiler;
import dev.quern.front.link.ModuleLinker;
import dev.quern.front.link.ObjectFile;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.Flag;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Range;
import dev.quern.runtime.Sampler;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Clvk;
import dev.quern.testing.Corpus;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Self-checking kernels on lavapipe, under each ABI and after separate linking. */
@Lavapipe.Tested
class VulkanFlagsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "-spv-version=1.0 " + Clvk.FLAGS,
                "-physical-storage-buffers",
                "-no-8bit-storage=ssbo -no-16bit-storage=ssbo -int8=0 -int16=0 -fp16=0 -spv-version=1.3",
                "-pod-ubo -cluster-pod-kernel-args=0 -constant-args-ubo -module-constants-in-storage-buffer=0"
            })
    void casesPassUnderOtherFlags(String flags) throws IOException {
        // A device's options are separated by commas, and no list here needs more than its first
        // item.
        String option = "flags=" + flags.replaceAll(",\\S*", "");
        Device device = Device.open(Lavapipe.device(option, "staging=true"));
        assertCasesPass(new QuernHost(device, kernel -> kernel));
    }

    /** The sampler is then an argument by value that the kernel is specialised on. */
    @Test
    void aSamplerInSoftwareMayHaveABlockOfItsOwn() {
        String source =
                """
                kernel void k(read_only image1d_t image, sampler_t sampler, global float *out) {
                    *out = read_imagef(image, sampler, 7).x;
                }
                """;
        String name = Lavapipe.device("images=software", "flags=-cluster-pod-kernel-args=0");
        try (Device device = Device.open(name)) {
            var row = ImageDescriptor.of(ImageShape.IMAGE1D, ImageFormat.R_FLOAT, 2);
            Image image = device.image(row, new float[] {1, 2});
            Sampler sampler = Sampler.nearest(Addressing.CLAMP_TO_EDGE);
            Buffer out = device.allocate(4);
            device.build(source).kernel("k").run(Range.of(1), image, sampler, out);
            assertArrayEquals(new float[] {2}, out.toFloatArray());
        }
    }

    @Test
    void casesPassAfterSeparateLinking() throws IOException {
        assertCasesPass(new LinkingHost(Device.open(Lavapipe.device())));
    }

    private static void assertCasesPass(Host host) throws IOException {
        try (host) {
            KernelFiles.assertAllPass(host, Corpus.sample(KernelFiles.in("tests/cases"), 10));
        }
    }

    /** Takes each source through an object file, and links it with another. */
    private static final class LinkingHost implements Host {
        private final Features features;
        private final Host inner;

        LinkingHost(Device device) {
            features = device.info().features();
            inner = new QuernHost(device, kernel -> kernel);
        }

        @Override
        public Traits traits() {
            return inner.traits();
        }

        @Override
        public Program build(Source source, List<String> options) {
            Source other =
                    Source.of(
                            "other.cl",
                            "constant int spare[] = {1}; int unused(int i) { return spare[i]; }");
            Module linked =
                    ModuleLinker.program(List.of(object(other, options), object(source, options)));
            return inner.build(Source.of(source.name() + ".ll", IrPrinter.print(linked)), options);
        }

        private ObjectFile object(Source source, List<String> options) {
            var words = new ArrayList<>(options);
            words.add(Flag.COMPILE_ONLY.spelling());
            Module module =
                    new Compiler(features)
                            .compile(
                                    List.of(source),
                                    BuildOptions.parse(words),
                                    IncludeResolver.files())
                            .module();
            return ObjectFile.read(
                    Source.of(source.name(), new ObjectFile(source.name(), module).text()));
        }

        @Override
        public void close() {
            inner.close();
        }
    }
}
