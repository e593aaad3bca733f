package dev.quern.devices.files;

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
import dev.quern.runtime.Device;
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
