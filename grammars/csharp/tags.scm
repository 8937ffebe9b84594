(namespace_declaration name: (_) @name) @definition.module
(class_declaration name: (identifier) @name) @definition.class
(record_declaration name: (identifier) @name) @definition.class
(struct_declaration name: (identifier) @name) @definition.struct
(interface_declaration name: (identifier) @name) @definition.interface
(enum_declaration name: (identifier) @name) @definition.enum
(enum_member_declaration name: (identifier) @name) @definition.variant
(delegate_declaration name: (identifier) @name) @definition.type
(method_declaration name: (identifier) @name) @definition.method
(local_function_statement name: (identifier) @name) @definition.function
(constructor_declaration name: (identifier) @name) @definition.constructor
(property_declaration name: (identifier) @name [(accessor_list) (arrow_expression_clause)] @body) @definition.property
(field_declaration (variable_declaration (variable_declarator name: (identifier) @name))) @definition.field

(attribute
  name: [(identifier) @attribute (qualified_name name: (identifier) @attribute)]
  (#any-of? @attribute "Fact" "Theory" "Test" "TestCase" "TestCaseSource" "TestMethod" "DataTestMethod")) @test
(attribute name: [(identifier) @attribute (qualified_name name: (identifier) @attribute)])

(parameter name: (identifier) @local)
(local_declaration_statement (variable_declaration (variable_declarator name: (identifier) @local)))
(base_list [(identifier) @extends (generic_name (identifier) @extends)])
(invocation_expression function: [(identifier) @call (generic_name (identifier) @call)])
(invocation_expression function: (member_access_expression expression: "this" name: (identifier) @call))
(invocation_expression function: (member_access_expression expression: (identifier) @receiver name: (identifier) @call.member))
(member_access_expression name: (generic_name (identifier) @call.member))
(invocation_expression function: (member_access_expression name: (identifier) @call.member))
(invocation_expression function: (conditional_access_expression (member_binding_expression name: (identifier) @call.member)))
(object_creation_expression type: [(identifier) @call.type (generic_name (identifier) @call.type)])
(_ type: (identifier) @reference)
