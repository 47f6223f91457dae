//! The OpenAPI schemas that follow from a request's fields.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::schema::SchemaType;
use utoipa::openapi::{ObjectBuilder, RefOr, Required, Schema};

use super::{FromField, FromFields};

/// The named schemas that another schema refers to.
#[derive(Default)]
pub struct NamedSchemas(BTreeMap<&'static str, Value>);

impl NamedSchemas {
    /// Returns a reference to the schema of `T` if it has a name, and otherwise the schema itself.
    pub fn refer_to<T: FromField>(&mut self) -> Value {
        let schema = T::schema(self);
        let Some(name) = T::SCHEMA_NAME else { return schema };
        self.0.insert(name, schema);
        reference(name)
    }
}

impl IntoIterator for NamedSchemas {
    type Item = (&'static str, Value);
    type IntoIter = std::collections::btree_map::IntoIter<&'static str, Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

pub fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

struct FieldSchema {
    name: &'static str,
    description: &'static str,
    required: bool,
    schema: Value,
}

/// Collects the fields of a request.
#[derive(Default)]
pub struct ObjectSchema {
    fields: Vec<FieldSchema>,
    example: Option<Value>,
    named: NamedSchemas,
}

impl ObjectSchema {
    pub fn add_field<T: FromField>(&mut self, name: &'static str, description: &'static str, required: bool) {
        self.fields.push(FieldSchema { name, description, required, schema: self.named.refer_to::<T>() });
    }

    pub fn set_example(&mut self, example: Value) {
        self.example = Some(example);
    }

    fn of<F: FromFields>() -> Self {
        let mut schema = Self::default();
        F::describe(&mut schema);
        schema
    }
}

/// The JSON Schema of `F` as an object. The schemas that it refers to are added to `named`.
pub(super) fn object<F: FromFields>(named: &mut NamedSchemas) -> Value {
    let ObjectSchema { fields, example, named: referenced } = ObjectSchema::of::<F>();
    named.0.extend(referenced);
    let required: Vec<_> = fields.iter().filter(|field| field.required).map(|field| field.name).collect();
    let property = |FieldSchema { name, description, mut schema, .. }| {
        schema["description"] = description.into();
        (name.to_owned(), schema)
    };
    let properties: Map<_, _> = fields.into_iter().map(property).collect();
    let mut schema = json!({
        "type": "object", "properties": properties, "required": required, "additionalProperties": F::ALLOWS_UNKNOWN,
    });
    if let Some(example) = example {
        schema["examples"] = json!([example]);
    }
    schema
}

/// Wraps a JSON Schema in utoipa's type. Its keywords are stored as extensions, which utoipa writes out
/// unchanged, because utoipa's own fields cannot read every schema (one with no `type`, for example).
pub(crate) fn to_utoipa(schema: Value) -> RefOr<Schema> {
    let keywords = schema.as_object().cloned().into_iter().flatten().collect();
    ObjectBuilder::new().schema_type(SchemaType::AnyValue).extensions(Some(keywords)).into()
}

pub fn body<F: FromFields>() -> RefOr<Schema> {
    to_utoipa(object::<F>(&mut NamedSchemas::default()))
}

pub fn referenced_by<F: FromFields>() -> impl Iterator<Item = (String, RefOr<Schema>)> {
    ObjectSchema::of::<F>().named.into_iter().map(|(name, schema)| (name.to_owned(), to_utoipa(schema)))
}

/// utoipa collects no schemas from parameters, so a named schema here must also be used by some body.
pub fn query_parameters<F: FromFields>() -> Vec<Parameter> {
    let parameter = |FieldSchema { name, description, required, schema }| {
        ParameterBuilder::new()
            .name(name)
            .parameter_in(ParameterIn::Query)
            .description(Some(description))
            .required(if required { Required::True } else { Required::False })
            .schema(Some(to_utoipa(schema)))
            .build()
    };
    ObjectSchema::of::<F>().fields.into_iter().map(parameter).collect()
}

pub fn path_parameter<T: FromField>(name: &str) -> Parameter {
    ParameterBuilder::new()
        .name(name)
        .parameter_in(ParameterIn::Path)
        .required(Required::True)
        .schema(Some(to_utoipa(T::schema(&mut NamedSchemas::default()))))
        .build()
}
