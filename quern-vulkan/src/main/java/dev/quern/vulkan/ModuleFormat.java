package dev.quern.vulkan;

import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageField;
import dev.quern.abi.ImageFormat;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.BufferPieces;
import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.back.vulkan.proof.LaunchFacts;
import dev.quern.back.vulkan.proof.Premises;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.options.VulkanOptions.FloatMode;
import dev.quern.runtime.spi.CacheReader;
import dev.quern.runtime.spi.CacheWriter;
import dev.quern.vulkan.lower.Extra;
import dev.quern.vulkan.lower.KernelTraits;
import dev.quern.vulkan.lower.Variant;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The bytes of what the device keeps in the cache, and of the names that it keeps it by. */
final class ModuleFormat {
    private ModuleFormat() {}

    /**
     * Sets and maps are written in an order that all processes share. The patterns stop compiling
     * when a record that names an entry gains a component.
     */
    static final class Writer extends CacheWriter<Writer> {
        @Override
        protected Writer self() {
            return this;
        }

        Writer target(VulkanOptions target) {
            if (target
                    instanceof
                    VulkanOptions(
                            int spirvMinor,
                            int pointerBits,
                            Set<VulkanFeature> enabled,
                            VulkanOptions.PodPlace pod,
                            VulkanOptions.Limits(int pushed, int uniform, int printf),
                            Set<FloatMode> _,
                            List<String> languageFeatures)) {
                number(spirvMinor).number(pointerBits).members(enabled, VulkanFeature.values());
                number(pod.ordinal()).number(pushed).number(uniform).number(printf);
                for (FloatMode.Kind kind : FloatMode.Kind.values()) {
                    for (int bits = 16; bits <= 64; bits *= 2) flag(target.has(kind, bits));
                }
                text(String.valueOf(languageFeatures));
            }
            return this;
        }

        Writer variant(Variant variant, @Nullable SubGroupLayout subGroups) {
            if (variant
                    instanceof
                    Variant(
                            List<Integer> groupSize,
                            boolean trimsRange,
                            boolean checksBounds,
                            boolean toleratesReads,
                            Variant.Polling polling,
                            boolean checksLoopCap,
                            Map<Integer, ChannelType> saturated,
                            Variant.Sampling software,
                            Map<Integer, Integer> views,
                            BufferPieces(long pieceSize, Map<Integer, Integer> pieces))) {
                numbers(groupSize).flag(trimsRange).flag(checksBounds).flag(toleratesReads);
                number(polling.ordinal()).flag(checksLoopCap).map(saturated).map(views);
                number(pieceSize).map(pieces).flag(software != null);
                if (software
                        instanceof
                        Variant.Sampling(
                                Map<Integer, ImageFormat> formats,
                                Map<Integer, Integer> samplers)) map(formats).map(samplers);
            }
            if (subGroups
                    instanceof
                    SubGroupLayout(int size, int lanes, Set<SubGroupLayout.Arithmetic> arithmetic))
                number(size).number(lanes).members(arithmetic, SubGroupLayout.Arithmetic.values());
            return this;
        }

        private <E> void members(Set<E> set, E[] all) {
            for (E each : all) flag(set.contains(each));
        }

        private Writer map(Map<Integer, ?> byPosition) {
            return text(new TreeMap<>(byPosition).toString());
        }

        Writer traits(KernelTraits traits) {
            flag(traits.seesGroups()).flag(traits.usesSubGroups()).flag(traits.exchanges());
            return flag(traits.mayLoop())
                    .flag(traits.mayWait())
                    .number(traits.libraryLocalMemory());
        }

        Writer premises(Premises premises) {
            number(premises.list().size());
            for (Premises.Premise each : premises.list()) {
                number(each.kind().ordinal()).number(each.index());
                number(each.offset()).number(each.value());
            }
            return this;
        }

        Writer code(ModuleCode code) {
            bytes(code.spirv()).number(code.extras().size());
            for (Extra extra : code.extras()) extra(extra);
            number(code.sites().size());
            for (BoundsChecks.Site site : code.sites()) site(site);
            number(code.notedReads().size());
            for (BoundsChecks.Access read : code.notedReads()) access(read);
            return this;
        }

        private Writer extra(Extra extra) {
            return switch (extra) {
                case Extra.ImageSize(int image, ImageField field) ->
                        number(0).number(image).number(field.ordinal());
                case Extra.ViewStart(int argument) -> number(1).number(argument);
                case Extra.Size(int argument) -> number(2).number(argument);
                case Extra.Variable() -> number(3);
                case Extra.Control() -> number(4);
            };
        }

        private Writer site(BoundsChecks.Site site) {
            return switch (site) {
                case BoundsChecks.Access access -> number(0).access(access);
                case BoundsChecks.Runaway runaway -> number(1).access(runaway.read());
                case BoundsChecks.Unreachable code -> number(2).location(code.location());
            };
        }

        private Writer access(BoundsChecks.Access access) {
            location(access.location()).flag(access.isWrite());
            number(access.size()).number(access.alignment());
            return switch (access.target()) {
                case BoundsChecks.Argument(int ordinal) -> number(0).number(ordinal);
                case BoundsChecks.Variable(String name, long size, boolean isReadOnly) ->
                        number(1).text(name).number(size).flag(isReadOnly);
                case BoundsChecks.Nothing nothing -> number(2).number(nothing.ordinal());
            };
        }
    }

    /** Reads what a {@link Writer} wrote, in the same order. */
    static final class Reader extends CacheReader {
        Reader(byte[] bytes) {
            super(bytes);
        }

        KernelTraits traits() {
            return new KernelTraits(flag(), flag(), flag(), flag(), flag(), number());
        }

        Premises premises() {
            return new Premises(list(this::premise));
        }

        private Premises.Premise premise() {
            return new Premises.Premise(
                    LaunchFacts.Kind.values()[integer()], integer(), integer(), number());
        }

        ModuleCode code() {
            return new ModuleCode(bytes(), list(this::extra), list(this::site), list(this::access));
        }

        private Extra extra() {
            return switch (integer()) {
                case 0 -> new Extra.ImageSize(integer(), ImageField.values()[integer()]);
                case 1 -> new Extra.ViewStart(integer());
                case 2 -> new Extra.Size(integer());
                case 3 -> new Extra.Variable();
                default -> new Extra.Control();
            };
        }

        private BoundsChecks.Site site() {
            return switch (integer()) {
                case 0 -> access();
                case 1 -> new BoundsChecks.Runaway(access());
                default -> new BoundsChecks.Unreachable(location());
            };
        }

        private BoundsChecks.Access access() {
            return new BoundsChecks.Access(location(), flag(), integer(), integer(), target());
        }

        private BoundsChecks.Target target() {
            return switch (integer()) {
                case 0 -> new BoundsChecks.Argument(integer());
                case 1 -> new BoundsChecks.Variable(text(), number(), flag());
                default -> BoundsChecks.Nothing.values()[integer()];
            };
        }
    }
}
