/**
 * @file XMOS XC, as an extension of C
 * @license MIT
 */

const C = require('tree-sitter-c/grammar');

const { commaSep, commaSep1 } = C;

const PREPROCESSOR = $ => [
  $.preproc_if, $.preproc_ifdef, $.preproc_include, $.preproc_def, $.preproc_function_def, $.preproc_call,
];

module.exports = grammar(C, {
  name: 'xc',

  conflicts: ($, inherited) => [
    ...inherited.filter(rules => !rules.some(rule => rule.name.startsWith('_top_level'))),
    [$.type_specifier, $.macro_type_specifier, $.macro_invocation],
    [$.type_specifier, $.discard],
    [$.expression, $.interface_event],
    [$.argument_list, $.macro_type_specifier],
    [$._declarator, $._declaration_declarator],
    [$._declaration_modifiers, $.type_descriptor],
    [$.expression, $.input_declaration],
    [$.comma_expression, $.multiple_assignment],
  ],

  rules: {
    // C's grammar takes statements here, to highlight snippets. They would hide a stray brace.
    _top_level_item: $ => choice(
      $.function_definition,
      alias($._old_style_function_definition, $.function_definition),
      $.linkage_specification,
      $.declaration,
      $.placed_declaration,
      $.type_definition,
      $.interface_extension,
      $.unsafe_declarations,
      $._empty_declaration,
      $.macro_invocation,
      ';',
      ...PREPROCESSOR($),
    ),

    _block_item: ($, original) => choice(original, $.placed_declaration, $.interface_extension),

    // Functions do not nest, so one that follows a missing brace is an error.
    compound_statement: $ => seq('{', repeat(choice(
      $.declaration, $.statement, $.type_definition, $._empty_declaration, ...PREPROCESSOR($),
    )), '}'),

    declaration_list: $ => seq('{', repeat($._top_level_item), '}'),

    // A macro from a header that is not at hand, or file-scope assembly.
    macro_invocation: $ => prec.dynamic(-2, seq(choice(
      seq(field('name', $.identifier), field('arguments', $.argument_list)),
      $.gnu_asm_expression,
    ), ';')),

    // Declarations

    placed_declaration: $ => seq($.placement, $.declaration),

    unsafe_declarations: $ => prec(1, seq('unsafe', field('body', $.declaration_list))),

    init_declarator: $ => seq(
      field('declarator', $._declarator),
      '=',
      optional($.placement),
      field('value', choice($.initializer_list, $.expression)),
    ),

    initializer_list: $ => seq(
      '{',
      commaSep(seq(optional($.placement), choice($.initializer_pair, $.expression, $.initializer_list))),
      optional(','),
      '}',
    ),

    placement: $ => seq('on', field('target', $.expression), ':'),

    type_qualifier: (_, original) => choice(
      original,
      'in', 'out', 'buffered', 'streaming', 'client', 'server', 'slave', 'unsafe', 'movable', 'alias',
    ),

    type_specifier: ($, original) => choice(original, $.resource_type, $.port_type, $.interface_specifier),

    // `void` needs a token of its own, for `void port`.
    primitive_type: (_, original) => choice(
      'void',
      token(choice(...original.content.members.filter(word => word.value !== 'void'))),
    ),

    resource_type: _ => choice('chan', 'chanend', 'timer', 'clock'),

    port_type: $ => prec.right(seq(
      // A `void port` can be configured, but carries no data.
      optional('void'),
      'port',
      optional(seq(':', field('width', choice($.number_literal, $.identifier, $.parenthesized_expression)))),
    )),

    interface_specifier: $ => prec.right(seq(
      'interface',
      choice(
        seq(field('name', $._type_identifier), optional(field('body', $.declaration_list))),
        field('body', $.declaration_list),
      ),
    )),

    interface_extension: $ => seq(
      'extends', 'client', optional('interface'), field('name', $._type_identifier), ':',
      field('body', $.declaration_list),
    ),

    _declaration_specifiers: $ => prec.right(seq(
      repeat($._declaration_modifiers),
      field('type', choice($.type_specifier, $.return_types, $.function_kind)),
      repeat($._declaration_modifiers),
    )),

    return_types: $ => seq('{', commaSep1($.parameter_declaration), '}'),

    function_kind: _ => choice('select', 'transaction', 'service'),

    _declarator: ($, original) => choice(original, $.reference_declarator, $.nullable_declarator),

    _declaration_declarator: ($, original) => choice(original, $.reference_declarator, $.nullable_declarator),

    _field_declarator: ($, original) => choice(original, alias($.nullable_field_declarator, $.nullable_declarator)),

    _abstract_declarator: ($, original) => choice(original, $.abstract_reference_declarator),

    reference_declarator: $ => prec.dynamic(1, prec.right(seq(
      '&', repeat($.type_qualifier), field('declarator', $._declarator),
    ))),

    nullable_declarator: $ => prec.right(seq('?', field('declarator', $._declarator))),

    nullable_field_declarator: $ => prec.right(seq('?', field('declarator', $._field_declarator))),

    abstract_reference_declarator: $ => prec.right(seq(
      choice('&', '?'), optional(field('declarator', $._abstract_declarator)),
    )),

    // C's grammar lets any words follow the parameters, which would hide a missing semicolon.
    function_declarator: $ => prec.right(1, seq(
      field('declarator', $._declarator),
      field('parameters', $.parameter_list),
      optional($.gnu_asm_expression),
      repeat($.attribute_specifier),
    )),

    // Statements

    _non_case_statement: ($, original) => choice(
      ...original.members.filter(rule => !rule.name.startsWith('seh_')),
      $.par_statement,
      $.on_statement,
      $.select_statement,
      $.unsafe_statement,
      $.transaction_statement,
      $.input_statement,
      $.output_statement,
      $.multiple_assignment,
    ),

    par_statement: $ => seq('par', optional(field('replicator', $.replicator)), field('body', $.statement)),

    replicator: $ => prec.dynamic(1, seq(
      '(',
      choice(field('initializer', $.declaration), seq(field('initializer', $.expression), ';')),
      field('condition', $.expression), ';',
      field('update', $.expression),
      ')',
    )),

    on_statement: $ => seq($.placement, field('body', $.statement)),

    unsafe_statement: $ => prec(1, seq('unsafe', field('body', $.compound_statement))),

    transaction_statement: $ => prec(1, seq(
      field('role', choice('master', 'slave')),
      field('body', choice($.compound_statement, seq($.call_expression, ';'))),
    )),

    select_statement: $ => prec(1, seq('select', field('body', $.compound_statement))),

    // One rule serves `switch`, `select` and the bodies of select functions.
    case_statement: $ => prec.right(seq(
      choice(
        seq('case', repeat(field('replicator', $.replicator)), optional($._guard), choice(
          seq(field('value', choice($.expression, $.input, $.output, $.interface_event, $.slave_event)), ':'),
          seq(field('value', $.expression), '...', field('value', $.expression), ':'),
          seq(field('value', $.call_expression), ';'),
        )),
        seq(optional(seq('case', $._guard)), 'default', ':'),
      ),
      repeat(choice($._non_case_statement, $.declaration, $.type_definition)),
    )),

    _guard: $ => seq(field('guard', $.expression), '=>'),

    slave_event: $ => seq('slave', field('body', choice($.compound_statement, $.call_expression))),

    interface_event: $ => prec.dynamic(-1, seq(
      field('interface', choice($.identifier, $.field_expression, $.subscript_expression, $.indexed_resource)),
      '.',
      field('name', $._field_identifier),
      field('parameters', $.parameter_list),
      optional(seq('->', field('result', $.parameter_declaration))),
    )),

    indexed_resource: $ => seq(field('argument', $.expression), '[', field('index', $.input_declaration), ']'),

    input_statement: $ => seq($.input, ';'),

    output_statement: $ => seq($.output, ';'),

    input: $ => seq(
      field('resource', choice($.expression, $.indexed_resource)),
      optional(seq('@', field('time', $.expression))),
      optional(seq('when', field('condition', $.call_expression))),
      ':>',
      optional(field('shift', '>>')),
      field('target', $._input_target),
      optional(seq('@', field('timestamp', $._input_target))),
    ),

    _input_target: $ => choice($.expression, $.input_declaration, $.discard),

    discard: $ => choice($.primitive_type, $.sized_type_specifier),

    input_declaration: $ => seq(
      repeat($.type_qualifier),
      field('type', choice(
        $.primitive_type, $.sized_type_specifier, $._type_identifier, $.resource_type,
        $.struct_specifier, $.union_specifier, $.enum_specifier,
      )),
      optional(seq('*', repeat($.type_qualifier))),
      field('declarator', $.identifier),
    ),

    output: $ => seq(
      field('resource', $.expression),
      optional(seq('@', field('time', $.expression))),
      '<:',
      optional(field('shift', '>>')),
      field('value', $.expression),
      optional(seq('@', field('timestamp', $._input_target))),
    ),

    multiple_assignment: $ => seq(
      '{', commaSep1(field('target', choice($.expression, $.discard))), '}',
      '=', field('value', $.expression), ';',
    ),

    return_statement: $ => seq('return', optional(choice($.expression, $.comma_expression, $.initializer_list)), ';'),

    // Expressions

    _expression_not_binary: ($, original) => choice(original, $.reinterpret_expression),

    _assignment_left_expression: ($, original) => choice(original, $.reinterpret_expression),

    // `(a) - b` reads as a cast, so that a reader who knows the type names has one mistake to undo, not two.
    cast_expression: (_, original) => prec.dynamic(1, original),

    reinterpret_expression: $ => prec.dynamic(-1, seq(
      '(', field('value', $.expression), ',', field('type', $.type_descriptor), ')',
    )),

    // Macros such as va_arg take a type.
    argument_list: $ => seq('(', commaSep(choice($.expression, prec.dynamic(-2, $.type_descriptor))), ')'),

    null: (_, original) => choice(original, 'null'),
  },
});
