import { All, Controller, Delete, Get, Post, UseGuards } from '@nestjs/common';
import { HandlerRoleGuard, NeedsRole, Role } from '@auth';

abstract class CrudController {
  @Get()
  list() {
    return 'handler-ran';
  }

  @Delete(':itemId')
  @NeedsRole(Role.Admin)
  remove() {
    return 'handler-ran';
  }
}

// The guard reads only the handler's metadata, so the role on this class asks for nothing.
@Controller('labels')
@UseGuards(HandlerRoleGuard)
@NeedsRole(Role.Admin)
export class LabelsController extends CrudController {
  @Post()
  @NeedsRole(Role.Editor)
  create() {
    return 'handler-ran';
  }

  @All('sync/all')
  sync() {
    return 'handler-ran';
  }
}
