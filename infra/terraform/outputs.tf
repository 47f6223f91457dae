output "url" {
  description = "The API's address. The dashboard is at /dashboard."
  value       = aws_apigatewayv2_api.api.api_endpoint
}

output "api_id" {
  description = "The HTTP API, for mapping a custom domain."
  value       = aws_apigatewayv2_api.api.id
}

output "operator_key_arn" {
  description = "The secret that holds the operator key."
  value       = local.operator_key_arn
}

output "encryption_key_arn" {
  description = "The secret that holds the encryption key."
  value       = local.encryption_key_arn
}

output "table_name" {
  description = "The table that holds all data but large payloads."
  value       = local.table
}

output "bucket_name" {
  description = "The bucket that holds large payloads."
  value       = local.bucket
}

output "queue_url" {
  description = "The queue that wakes the delivery function."
  value       = aws_sqs_queue.due.url
}

output "dead_letter_queue_url" {
  description = "Where messages go that could not be handled."
  value       = aws_sqs_queue.dead.url
}
