/* clblastgen TEMPLATE FILE copies a template, and puts what follows from the table in place of each marker's line. */
#include "table.h"
#include "whole_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Both spellings of a type are indexed by language. */
typedef enum { IN_C, IN_CPP } language;

typedef struct {
    const char *letter, *pair, *type;
    const char *scalar[2], *real;
    const char *constant; /* of the enum Precision */
} precision;

static const precision precisions[] = {
    {"S", "S", "CROC_F32", {"float", "float"}, "float", "Single"},
    {"D", "D", "CROC_F64", {"double", "double"}, "double", "Double"},
    {"C", "Sc", "CROC_C32", {"cl_float2", "std::complex<float>"}, "float", "ComplexSingle"},
    {"Z", "Dz", "CROC_C64", {"cl_double2", "std::complex<double>"}, "double", "ComplexDouble"},
    {"H", "H", "CROC_F16", {"cl_half", "cl_half"}, "cl_half", "Half"},
};

/* A family in one precision, or with none, its C++ template. */
typedef struct {
    const family *row;
    const precision *precision;
    parameter parameters[MOST_PARAMETERS];
    size_t count;
} entry;

/* A template's T is the type of alpha, and a real beta beside a complex alpha is U. */
static bool has_two_types(const family *row) {
    return (row->traits & (FACE_REAL_ALPHA | FACE_REAL_BETA)) == FACE_REAL_BETA;
}

static const char *scalar_type(const entry *e, bool is_real, language spoken) {
    if (!e->precision) {
        return is_real && has_two_types(e->row) ? "U" : "T";
    }
    return is_real ? e->precision->real : e->precision->scalar[spoken];
}

static void write_type(const entry *e, const parameter *p, language spoken) {
    static const char *const fixed[] = {[SIZE] = "size_t ",
                                        [SIZES] = "const size_t *",
                                        [BUFFER] = "cl_mem ",
                                        [QUEUE] = "cl_command_queue *",
                                        [EVENT] = "cl_event *"};
    if (p->kind == OPTION) {
        printf("%s%s ", spoken == IN_C ? "CLBlast" : "", p->option);
    } else if (p->kind == SCALAR || p->kind == SCALARS) {
        printf(p->kind == SCALAR ? "%s " : "const %s *", scalar_type(e, p->is_real, spoken));
    } else if (p->kind == SIZE_OUT) {
        printf("size_t %c", spoken == IN_C ? '*' : '&');
    } else {
        fputs(fixed[p->kind], stdout);
    }
}

/* An operand's parameters share a line. In a template, the event and all after it are optional. */
static void write_parameters(const entry *e, language spoken) {
    bool is_optional = false;
    for (size_t i = 0; i < e->count; i++) {
        const parameter *p = &e->parameters[i];
        bool starts_line = i == 0 || p->kind == BUFFER || p->kind == QUEUE || p[-1].kind == OPTION;
        is_optional |= p->kind == EVENT && !e->precision;
        printf("%s%s", i ? "," : "(", starts_line ? "\n    " : " ");
        write_type(e, p, spoken);
        printf("%s%s", p->name, is_optional ? " = nullptr" : "");
    }
    putchar(')');
}

static void write_name(const entry *e) {
    const char *name = e->row->name;
    int before = (int)strcspn(name, "?#");
    printf("CLBlast%.*s%s%s", before, name, name[before] == '?' ? e->precision->letter : e->precision->pair,
           name + before + 1);
}

static void write_signature(const entry *e) {
    fputs("CLBlastStatusCode PUBLIC_API ", stdout);
    write_name(e);
    write_parameters(e, IN_C);
}

static void write_prototype(const entry *e) {
    if (!e->precision) {
        printf("\n/* %s */\n", e->row->doc);
        return;
    }
    write_signature(e);
    puts(";");
}

static bool sets(const entry *e, const char *member) {
    for (size_t i = 0; i < e->count; i++) {
        if (strcmp(e->parameters[i].member, member) == 0) {
            return true;
        }
    }
    return false;
}

static void write_wrapper(const entry *e) {
    if (!e->precision) {
        return;
    }
    write_signature(e);
    printf(" {\n    const face_call call = {\n        .type = %s,\n        .traits = %u,\n", e->precision->type,
           e->row->traits);
    for (const parameter *p = e->parameters; p < e->parameters + e->count; p++) {
        printf("        .%s = %s%s,\n", p->member, p->kind == SCALAR ? "&" : "", p->name);
    }
    for (const preset *p = presets; p->member; p++) {
        if (!sets(e, p->member)) {
            printf("        .%s = %s,\n", p->member, p->value);
        }
    }
    printf("    };\n    return face_dispatch(face_%s, &call);\n}\n\n", e->row->core);
}

static void write_argument(const parameter *p) {
    if (p->kind == OPTION) {
        printf("static_cast<CLBlast%s>(%s)", p->option, p->name);
    } else if (p->kind == SCALAR || p->kind == SCALARS) {
        printf("to_c(%s)", p->name);
    } else {
        printf("%s%s", p->kind == SIZE_OUT ? "&" : "", p->name);
    }
}

static void write_template(const entry *e) {
    const family *row = e->row;
    if (row->template && !e->precision) {
        printf("\n// %s\ntemplate <typename T%s>\nStatusCode %s", row->doc, has_two_types(row) ? ", typename U" : "",
               row->template);
        write_parameters(e, IN_CPP);
        puts(";");
    }
}

static void write_specialization(const entry *e) {
    const family *row = e->row;
    if (!row->template || !e->precision) {
        return;
    }
    printf("template <>\nStatusCode %s<%s%s%s>", row->template, scalar_type(e, row->traits & FACE_REAL_ALPHA, IN_CPP),
           has_two_types(row) ? ", " : "", has_two_types(row) ? e->precision->real : "");
    write_parameters(e, IN_CPP);
    fputs(" {\n    return static_cast<StatusCode>(", stdout);
    write_name(e);
    for (size_t i = 0; i < e->count; i++) {
        printf("%s%s", i ? "," : "(", i == 0 || e->parameters[i].kind == BUFFER ? "\n        " : " ");
        write_argument(&e->parameters[i]);
    }
    puts("));\n}\n");
}

static void write_tuner(const tuner *row) {
    printf("template <typename T>\nStatusCode Tune%s(cl_command_queue *queue", row->name);
    for (const char *extent = row->extents; *extent; extent++) {
        printf(", size_t %c", *extent);
    }
    puts(", double fraction,\n    std::unordered_map<std::string, size_t> &parameters);");
}

static void write_tuner_specializations(const tuner *row) {
    for (const precision *p = precisions; p < precisions + sizeof precisions / sizeof *precisions; p++) {
        printf("template <>\nStatusCode Tune%s<%s>(cl_command_queue *queue", row->name, p->scalar[IN_CPP]);
        for (const char *extent = row->extents; *extent; extent++) {
            fputs(", size_t", stdout);
        }
        printf(", double, face_parameters &parameters) {\n"
               "    return face_tune(queue, {\"%s\"%s}, Precision::k%s, parameters);\n}\n\n",
               row->name, row->more_kernels ? row->more_kernels : "", p->constant);
    }
}

static void write_c_enum(const enumeration *type) {
    printf("\ntypedef enum CLBlast%s_ {\n", type->type);
    for (const constant *c = type->constants; c->name; c++) {
        printf("    CLBlast%s%s = %d%s", type->prefix, c->name, c->value, c[1].name ? "," : "");
        if (c->doc) {
            printf(" /* %s */", c->doc);
        }
        putchar('\n');
    }
    printf("} CLBlast%s;\n", type->type);
}

static void write_cpp_enum(const enumeration *type) {
    printf("\nenum class %s {\n", type->type);
    for (const constant *c = type->constants; c->name; c++) {
        printf("    k%s = CLBlast%s%s,\n", c->name, type->prefix, c->name);
    }
    puts("};");
}

static void write_families(void (*write)(const entry *)) {
    for (entry e = {.row = families}; e.row->name; e.row++) {
        e.count = parameters_of(e.row, e.parameters);
        e.precision = NULL;
        write(&e);
        for (size_t i = 0; i < sizeof precisions / sizeof *precisions; i++) {
            e.precision = &precisions[i];
            if (strstr(e.row->precisions, e.precision->letter)) {
                write(&e);
            }
        }
    }
}

static void expand(const char *line) {
    static const struct {
        const char *line;
        void (*write_enum)(const enumeration *);
        void (*write_entry)(const entry *);
        void (*write_tuner)(const tuner *);
    } markers[] = {
        {"@enums@\n", .write_enum = write_c_enum},
        {"@enum classes@\n", .write_enum = write_cpp_enum},
        {"@prototypes@\n", .write_entry = write_prototype},
        {"@templates@\n", .write_entry = write_template},
        {"@wrappers@\n", .write_entry = write_wrapper},
        {"@specializations@\n", .write_entry = write_specialization},
        {"@tuners@\n", .write_tuner = write_tuner},
        {"@tuner specializations@\n", .write_tuner = write_tuner_specializations},
    };
    for (size_t i = 0; i < sizeof markers / sizeof *markers; i++) {
        if (strcmp(line, markers[i].line) != 0) {
            continue;
        }
        for (const enumeration *type = enumerations; markers[i].write_enum && type->type; type++) {
            markers[i].write_enum(type);
        }
        for (const tuner *row = tuners; markers[i].write_tuner && row->name; row++) {
            markers[i].write_tuner(row);
        }
        if (markers[i].write_entry) {
            write_families(markers[i].write_entry);
        }
        return;
    }
    fputs(line, stdout);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: clblastgen TEMPLATE FILE\n");
        return EXIT_FAILURE;
    }
    if (!freopen(argv[1], "r", stdin)) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    croc_draft draft;
    if (!croc_draft_open(&draft, argv[2])) {
        return EXIT_FAILURE;
    }
    stdout = draft.file;
    for (char line[BUFSIZ]; fgets(line, sizeof line, stdin);) {
        expand(line);
    }
    if (ferror(stdin)) {
        perror(argv[1]);
        croc_draft_discard(&draft);
        return EXIT_FAILURE;
    }
    return croc_draft_publish(&draft) ? EXIT_SUCCESS : EXIT_FAILURE;
}
