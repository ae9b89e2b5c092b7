package form.internal;

import form.Label;
import form.Style;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;

public final class Labels {
    public static String of(Class<?> type) {
        if (type.getGenericSuperclass() instanceof ParameterizedType) {
            return "bound";
        }
        for (Field field : type.getDeclaredFields()) {
            Label label = field.getAnnotation(Label.class);
            if (label != null) {
                return label.style() == Style.class ? label.value() : "styled";
            }
        }
        return "";
    }
}
