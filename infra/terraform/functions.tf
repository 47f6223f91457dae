locals {
  functions = {
    api      = { description = "Ringback's HTTP API and dashboard", memory = 512, timeout = 29 }
    poller   = { description = "Ringback's minute tick", memory = 256, timeout = 55 }
    delivery = { description = "Ringback's worker, which calls receivers", memory = var.delivery_memory_mb, timeout = 360 }
  }

  key_variables = {
    api = {
      RINGBACK_OPERATOR_KEY_SECRET   = local.operator_key_arn
      RINGBACK_ENCRYPTION_KEY_SECRET = local.encryption_key_arn
    }
    poller   = {}
    delivery = { RINGBACK_ENCRYPTION_KEY_SECRET = local.encryption_key_arn }
  }
}

resource "aws_cloudwatch_log_group" "function" {
  for_each = local.functions

  name              = "/aws/lambda/${var.name}-${each.key}"
  retention_in_days = var.log_retention_days
}

resource "aws_lambda_function" "function" {
  for_each = local.functions

  function_name    = "${var.name}-${each.key}"
  description      = each.value.description
  filename         = "${var.lambda_dir}/ringback-${each.key}/bootstrap.zip"
  source_code_hash = filebase64sha256("${var.lambda_dir}/ringback-${each.key}/bootstrap.zip")
  runtime          = "provided.al2023"
  handler          = "bootstrap"
  architectures    = [var.architecture]
  memory_size      = each.value.memory
  timeout          = each.value.timeout
  role             = aws_iam_role.function[each.key].arn

  reserved_concurrent_executions = each.key == "api" && var.api_reserved_concurrency > 0 ? var.api_reserved_concurrency : -1

  logging_config {
    log_format = "Text"
    log_group  = aws_cloudwatch_log_group.function[each.key].name
  }

  environment {
    variables = merge(local.key_variables[each.key], {
      AWS_SDK_UA_APP_ID            = "ringback-${each.key}"
      RINGBACK_STACK               = var.name
      RINGBACK_TABLE               = local.table
      RINGBACK_BUCKET              = local.bucket
      RINGBACK_QUEUE_URL           = aws_sqs_queue.due.url
      RINGBACK_LOG                 = var.log_level
      RINGBACK_ALLOW_NETWORKS      = join(",", var.allow_networks)
      RINGBACK_ALLOW_JOB_NETWORKS  = join(",", var.allow_job_networks)
      RINGBACK_DEFAULT_TIME_ZONE   = var.default_time_zone
      RINGBACK_JOB_HEADER_PREFIX   = var.job_header_prefix
      RINGBACK_EVENT_HEADER_PREFIX = var.event_header_prefix
      RESTART_TOKEN                = var.restart_token
    })
  }

  depends_on = [aws_iam_role_policy.function]
}

# Retries go through the queue that invokes this function. Lambda's loop detection would drop them,
# and the rest of their batch, after about 16 hops. The runaway alarm stands in for it.
resource "aws_lambda_function_recursion_config" "delivery" {
  function_name  = aws_lambda_function.function["delivery"].function_name
  recursive_loop = "Allow"
}

resource "aws_lambda_event_source_mapping" "due" {
  function_name    = aws_lambda_function.function["delivery"].arn
  event_source_arn = aws_sqs_queue.due.arn
  # With any batching window, a quiet queue can wait 20 seconds.
  batch_size                         = 10
  maximum_batching_window_in_seconds = 0
  function_response_types            = ["ReportBatchItemFailures"]

  dynamic "scaling_config" {
    for_each = var.delivery_max_concurrency == 0 ? [] : [var.delivery_max_concurrency]
    content {
      maximum_concurrency = scaling_config.value
    }
  }
}

resource "aws_cloudwatch_event_rule" "tick" {
  name                = "${var.name}-tick"
  schedule_expression = "rate(1 minute)"
}

# The next tick catches up, so a failed or stale one is dropped, by EventBridge and by Lambda.
resource "aws_cloudwatch_event_target" "tick" {
  rule = aws_cloudwatch_event_rule.tick.name
  arn  = aws_lambda_function.function["poller"].arn

  retry_policy {
    maximum_retry_attempts       = 0
    maximum_event_age_in_seconds = 60
  }
}

resource "aws_lambda_function_event_invoke_config" "poller" {
  function_name                = aws_lambda_function.function["poller"].function_name
  maximum_retry_attempts       = 0
  maximum_event_age_in_seconds = 60
}

resource "aws_lambda_permission" "tick" {
  function_name = aws_lambda_function.function["poller"].function_name
  action        = "lambda:InvokeFunction"
  principal     = "events.amazonaws.com"
  source_arn    = aws_cloudwatch_event_rule.tick.arn
}
