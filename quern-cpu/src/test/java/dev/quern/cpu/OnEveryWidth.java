package dev.quern.cpu;

import dev.quern.runtime.Device;
import dev.quern.testing.InstructionSets;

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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A test that takes a newly opened {@link Device}: {@code debug}, and {@code cpu} with each
 * instruction set that the host has, at one lane, and at a forced width.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0}")
@ArgumentsSource(OnEveryWidth.Devices.class)
@interface OnEveryWidth {
    /** Opens the devices. JUnit closes each after its test. */
    final class Devices implements ArgumentsProvider {
        @Override
        public Stream<Arguments> provideArguments(
                ParameterDeclarations parameters, ExtensionContext context) {
            var names = new ArrayList<>(List.of("debug", "cpu:lanes=1", "cpu:lanes=16"));
            names.addAll(InstructionSets.devices());
            return names.stream().map(name -> Arguments.of(Named.of(name, Device.open(name))));
        }
    }
}
