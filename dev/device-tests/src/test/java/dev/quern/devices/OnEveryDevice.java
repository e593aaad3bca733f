package dev.quern.devices;

import dev.quern.runtime.Device;
import dev.quern.testing.InstructionSets;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A test that runs on {@code cpu}, {@code debug} and {@code vulkan}. It takes either a newly opened
 * {@link Device}, which is closed afterwards, or the name that opens one.
 *
 * <p>{@code -Dquern.device=NAME} runs it on one of the three alone.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0}", allowZeroInvocations = true)
@Lavapipe.Tested
@ArgumentsSource(OnEveryDevice.Devices.class)
public @interface OnEveryDevice {
    /** Whether {@code cpu} also runs with each narrower instruction set, and at 1 and 16 lanes. */
    boolean everyWidth() default false;

    /** Whether {@code vulkan} also runs with staging buffers, as on a discrete GPU. */
    boolean staging() default false;

    /** The documented difference that excuses {@code vulkan}, if there is one. */
    String notOnVulkan() default "";

    /** The documented difference that excuses {@code debug}, if there is one. */
    String notOnDebug() default "";

    /** Gives each device, or its name. */
    final class Devices implements ArgumentsProvider {
        private static final String CHOSEN = System.getProperty("quern.device", "");

        @Override
        public Stream<Arguments> provideArguments(
                ParameterDeclarations parameters, ExtensionContext context) {
            Method test = context.getRequiredTestMethod();
            boolean takesName = test.getParameterTypes()[0] == String.class;
            return names(test.getAnnotation(OnEveryDevice.class)).stream()
                    .filter(name -> name.startsWith(CHOSEN))
                    .map(name ->
                            Named.of(
                                    name,
                                    takesName ? uncached(full(name)) : Device.open(full(name))))
                    .map(Arguments::of);
        }

        private static List<String> names(OnEveryDevice test) {
            var names = new ArrayList<>(List.of("cpu"));
            if (test.everyWidth()) {
                names = new ArrayList<>(InstructionSets.devices());
                names.addAll(List.of("cpu:lanes=1", "cpu:lanes=16"));
            }
            if (test.notOnDebug().isEmpty()) names.add("debug");
            if (test.notOnVulkan().isEmpty()) names.add("vulkan:staging=false");
            if (test.notOnVulkan().isEmpty() && test.staging()) names.add("vulkan:staging=true");
            return names;
        }

        /** A test that opens its own devices may need each kernel to be really compiled. */
        private static String uncached(String name) {
            return name.equals("cpu") ? "cpu:cache=0" : name;
        }

        private static String full(String name) {

            return name.startsWith("vulkan:") ? Lavapipe.device(name.replace("vulkan:", "")) : name;
        }
    }
}
