package form;

import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

public final class Kinds {
    public static String of(Type type) {
        if (type instanceof ParameterizedType) {
            return "parameterized";
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isPrimitive()) {
            return "primitive";
        } else if (plain.isInterface()) {
            return "interface";
        } else if (Modifier.isAbstract(plain.getModifiers())) {
            return "abstract";
        }
        return plain.getTypeParameters().length > 0 ? "generic" : "plain";
    }
}
